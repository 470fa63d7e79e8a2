import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { MESSAGE_COLUMNS, type Message } from './message.js';
import { TOPICS } from './names.js';

/** No sender holds it, and no look-up is still to come. */
const UNSENT = `lease is null and (status = 'HELD' or status = 'PENDING' and doubt_since is null)`;

/**
 * Cancels the unsent messages that meet a condition, whose parameters start at $2. The rest are marked,
 * so that no failure leads to another send. The row lock makes this atomic with a sender's claim.
 */
export async function stopMessages(
  tx: Transaction,
  reason: string,
  where: string,
  values: unknown[],
): Promise<Message[]> {
  const stopped = await tx.rows<Message>(
    `with locked as (
       select id as locked_id, ${UNSENT} as unsent from docket.messages
       where (${where}) and cancel_reason is null and status <> 'DELIVERED' order by id for no key update
     )
     update docket.messages set
       cancel_reason = $1,
       status = case when unsent then 'CANCELLED' else status end,
       reason = case when unsent then $1 else reason end,
       due_at = case when unsent then null else due_at end,
       finished_at = case when unsent then now() else finished_at end
     from locked where id = locked_id returning ${MESSAGE_COLUMNS}`,
    [reason, ...values],
  );
  await announce(
    tx,
    TOPICS.messages,
    stopped.map(({ id }) => id),
  );
  return stopped;
}

/** Cancels marked messages that a sender has just held. Nobody may retry them, so they would never end or be purged. */
export async function finishStopping(tx: Transaction, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx.run(
    `update docket.messages set status = 'CANCELLED', reason = cancel_reason, finished_at = now()
     where id = any($1) and status = 'HELD'`,
    [ids],
  );
}
