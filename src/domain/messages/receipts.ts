import { Batcher } from '../../db/batcher.js';
import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { isUuid } from '../../support/ids.js';
import type { Core } from '../area.js';
import { TOPICS } from './names.js';
import { lockInOrder } from './queue.js';

export interface Receipt {
  /** Notify's id for the e-mail. */
  id: string;
  reference: string;
  status: string;
}

/** Notify's final statuses for an e-mail, and the reason that each gives a message. */
const ENDINGS: Record<string, string | null> = {
  delivered: null,
  'permanent-failure': 'Notify could not deliver it: the address does not exist',
  'temporary-failure': 'Notify could not deliver it: the inbox was full or refused it',
  'technical-failure': 'Notify could not deliver it because of a fault of its own',
};

export const isFinal = (status: string): boolean => Object.hasOwn(ENDINGS, status);

/** Ends messages by the receipts stored on them. One that a sender holds waits until its attempt is recorded. */
export async function applyReceipts(tx: Transaction, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx.run(
    `update docket.messages
     set status = case receipt when 'delivered' then 'DELIVERED' else 'FAILED' end, reason = $2::jsonb ->> receipt,
         sent_at = coalesce(sent_at, doubt_since, now()), finished_at = now(), due_at = null, doubt_since = null
     where id = any($1) and lease is null`,
    [ids, ENDINGS],
  );
}

export class Receipts {
  private readonly batcher = new Batcher<Receipt, undefined>({
    run: async (receipts) => {
      await this.core.db.transaction((tx) => this.store(tx, receipts));
      return [];
    },
  });

  constructor(private readonly core: Core) {}

  /** Repeats, and receipts for e-mails that are not Docket's, change nothing. */
  async take(receipt: Receipt): Promise<void> {
    if (isFinal(receipt.status) && isUuid(receipt.reference)) await this.batcher.add(receipt);
  }

  private async store(tx: Transaction, receipts: Receipt[]): Promise<void> {
    const references = receipts.map(({ reference }) => reference);
    await lockInOrder(tx, references);
    const stored = await tx.rows<{ id: string }>(
      `update docket.messages message set receipt = new.status, notify_id = new.id
       from unnest($1::uuid[], $2::uuid[], $3::text[]) as new(reference, id, status)
       where message.id = new.reference and receipt is null and new.id <> all(failed_notify_ids)
       returning message.id`,
      [references, receipts.map(({ id }) => id), receipts.map(({ status }) => status)],
    );
    const ids = stored.map(({ id }) => id);
    await applyReceipts(tx, ids);
    await announce(tx, TOPICS.messages, ids);
  }
}
