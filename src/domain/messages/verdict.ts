import type { Changes, Outcome } from '../../db/work-queue.js';
import type { Failure } from '../../gateways/notify/failure.js';
import type { Notification } from '../../gateways/notify/notify.js';
import type { NewPause } from './pauses.js';
import { failed } from './queue.js';
import { isFinal } from './receipts.js';

/** What came of one lease, and what follows from it. */
export interface Verdict {
  outcome: Outcome;
  /** Notify's record of the message, new or found. */
  notification?: Notification;
  /** Whether this lease may have added to Notify's count for the day. */
  spent?: boolean;
  /** Whether Notify gave a lasting answer to a send, which makes it a valid probe. */
  answered?: boolean;
  pause?: NewPause;
  slowDown?: boolean;
}

export interface Circumstances {
  templateId: string;
  startedAt: Date;
  production: boolean;
  /** Notify has already complained of the clock. */
  clockDoubted: boolean;
}

export const later = (seconds: number, changes?: Changes): Verdict => ({
  outcome: { kind: 'postpone', seconds, changes },
});

export const held = (reason: string): Verdict => ({
  outcome: { kind: 'fail', error: reason, changes: { status: 'HELD', reason } },
});

export const cancelled = (reason: string): Verdict => ({
  outcome: {
    kind: 'fail',
    error: `Not sent: ${reason}`,
    changes: { status: 'CANCELLED', reason, finished_at: new Date() },
  },
});

export function accepted(notification: Notification, sentAt: Date): Verdict {
  const { id, status } = notification;
  const changes = { status: 'SENT', reason: null, doubt_since: null, notify_id: id, sent_at: sentAt };
  return {
    notification,
    outcome: { kind: 'done', changes: isFinal(status) ? { ...changes, receipt: status } : changes },
  };
}

/** What to do about each way in which a send can fail. */
export function refused({ kind, text }: Failure, circumstances: Circumstances): Verdict {
  const { templateId, startedAt, production, clockDoubted } = circumstances;
  const retry = (changes?: Changes): Verdict => ({
    outcome: { kind: 'retry', error: text, changes: { reason: text, ...changes } },
  });
  const pause = (scope?: Partial<NewPause>): Verdict => ({
    outcome: { kind: 'postpone', seconds: 0, error: text, changes: { reason: text } },
    pause: { cause: 'MISCONFIGURATION', reason: text, ...scope },
    answered: true,
  });
  const fail: Verdict = { outcome: { kind: 'fail', error: text, changes: failed(text) }, answered: true };

  switch (kind) {
    case 'unreachable':
      return retry();
    case 'doubtful':
      return { ...retry({ doubt_since: startedAt }), spent: true };
    case 'rate-limit':
      return { ...retry(), slowDown: true };
    case 'daily-limit':
      return pause({ cause: 'DAILY_LIMIT' });
    case 'bad-message':
      return fail;
    case 'bad-template':
      return pause({ templateId });
    case 'bad-service':
      return pause();
    case 'restricted-recipient':
      return production ? pause() : fail;
    case 'clock':
      return clockDoubted ? pause() : retry();
    case 'unrecognised':
      return { ...held(text), answered: true };
  }
}
