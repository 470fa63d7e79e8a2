import type { ReactNode } from 'react';
import { connection, updatesPaused } from '../api/connection';
import { useStore } from '../api/store';
import { formatTime } from '../components/time';

export function LiveSwitch(): ReactNode {
  const { state } = useStore(connection);
  const paused = useStore(updatesPaused);
  const status = state !== 'open' ? 'Offline' : paused ? 'Paused' : 'Live';
  return (
    <div className="header__live">
      <span className={`light light--${status.toLowerCase()}`}>{status}</span>
      <button className="link-button" onClick={() => updatesPaused.set(!paused)}>
        {paused ? 'Resume updates' : 'Pause updates'}
      </button>
    </div>
  );
}

export function ConnectionBanner(): ReactNode {
  const link = useStore(connection);
  return (
    <div role="status" className="connection-banner">
      {link.state === 'lost' && (
        <div className="callout callout--warning">
          <strong>Live updates stopped at {formatTime(link.since, 'HH:mm:ss')}.</strong> What you see may be out of
          date. The page will catch up by itself when Docket answers again.
        </div>
      )}
    </div>
  );
}
