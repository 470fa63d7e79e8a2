import type { ReactNode } from 'react';
import { Store, useStore } from '../api/store';

const SHOWN_MS = 8000;

const latest = new Store<{ text: string; failed: boolean } | null>(null);

/** Tells the outcome of an action. A failure stays until it is dismissed. */
export function notify(text: string, failed = false): void {
  const notice = { text, failed };
  latest.set(notice);
  if (!failed) setTimeout(() => latest.value === notice && latest.set(null), SHOWN_MS);
}

export function Notices(): ReactNode {
  const notice = useStore(latest);
  return (
    <div role="status">
      {notice && (
        <div className={notice.failed ? 'notice notice--failed' : 'notice'}>
          <span>{notice.text}</span>
          <button className="link-button" onClick={() => latest.set(null)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
