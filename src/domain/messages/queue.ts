import { announce } from '../../db/change-feed.js';
import type { Database } from '../../db/database.js';
import type { Transaction } from '../../db/sql.js';
import { WorkQueue, type Changes } from '../../db/work-queue.js';
import type { MessageKind } from './message.js';
import { JOBS, TOPICS } from './names.js';

/** A row of `docket.messages`, as a sender sees it. */
export interface QueuedMessage {
  id: string;
  kind: MessageKind;
  template_id: string;
  reason: string | null;
  doubt_since: Date | null;
  cancel_reason: string | null;
  failed_notify_ids: string[];
  receipt: string | null;
}

export type MessageQueue = WorkQueue<QueuedMessage>;

export const LEASE_SECONDS = 30;
/** By then Notify refuses the token of any earlier request (it lasts 30 s), and has stored any that it took. */
export const DOUBT_SECONDS = 45;

export const failed = (reason: string): Changes => ({ status: 'FAILED', reason, finished_at: new Date() });

/** Transactions that change many messages take them in the same order, so that they cannot deadlock. */
export async function lockInOrder(tx: Transaction, ids: string[]): Promise<void> {
  await tx.run('select from docket.messages where id = any($1) order by id for no key update', [ids]);
}

/** After a restore, any message that could still be sent may have gone out since the sender last ran. */
export async function doubtAllUnsent(tx: Transaction): Promise<void> {
  await tx.run(
    `update docket.messages
     set doubt_since = least(doubt_since, greatest(created_at, (select last_started_at from docket.schedules where name = $1))),
         due_at = case when status = 'PENDING' then greatest(due_at, now() + make_interval(secs => $2)) end
     where status = 'PENDING' or status in ('HELD', 'FAILED') and cancel_reason is null and purged_at is null`,
    [JOBS.send, DOUBT_SECONDS],
  );
  await announce(tx, TOPICS.messages, null);
}

export function createQueue(db: Database): MessageQueue {
  return new WorkQueue(db, {
    table: 'docket.messages',
    idType: 'uuid',
    topic: TOPICS.messages,
    leaseSeconds: LEASE_SECONDS,
    backOff: { firstSeconds: DOUBT_SECONDS, maxSeconds: 30 * 60 },
    giveUp: { afterAttempts: 60, changes: (error) => failed(`Gave up after repeated errors. The last was: ${error}`) },
  });
}
