import { announce } from '../../db/change-feed.js';
import { inBatches } from '../../db/in-batches.js';
import { loadOne } from '../../db/loaders.js';
import type { Sql, Transaction } from '../../db/sql.js';
import type { Notification } from '../../gateways/notify/notify.js';
import type { Core, Holding } from '../area.js';
import { TOPICS } from './names.js';
import { stopMessages } from './stopping.js';

export interface MessageContent {
  messageId: string;
  recipient: string | null;
  personalisation: Record<string, string>;
  untrustedKeys: string[];
  /** As Notify rendered them. */
  subject: string | null;
  body: string | null;
}

/** The personal data in messages, kept apart from their progress so that it can be purged alone. */
export class Contents {
  readonly of = loadOne<MessageContent>({
    read: (ids) =>
      this.core.db.rows(
        `select message_id as "messageId", recipient, personalisation, untrusted_keys as "untrustedKeys", subject, body
         from docket.message_contents where message_id = any($1)`,
        [ids],
      ),
    keyOf: ({ messageId }) => messageId,
  });

  constructor(private readonly core: Core) {}

  async keepRendering(tx: Transaction, accepted: { messageId: string; notification: Notification }[]): Promise<void> {
    if (accepted.length === 0) return;
    await tx.rows(
      `update docket.message_contents set subject = rendered.subject, body = rendered.body
       from unnest($1::uuid[], $2::text[], $3::text[]) as rendered(id, subject, body) where message_id = rendered.id`,
      [
        accepted.map(({ messageId }) => messageId),
        accepted.map(({ notification }) => notification.subject),
        accepted.map(({ notification }) => notification.body),
      ],
    );
  }

  /** A message that never gets a receipt is counted from when it was sent. Unsent ones are never purged. */
  async purge(signal: AbortSignal): Promise<void> {
    const { db, settings } = this.core;
    const purgeBatch = async (tx: Transaction, limit: number): Promise<number> => {
      const expired = await tx.rows<{ id: string }>(
        `select id from docket.messages
         where coalesce(finished_at, sent_at) < now() - make_interval(days => $1) and purged_at is null
         order by coalesce(finished_at, sent_at) limit $2 for no key update skip locked`,
        [settings.messages.retentionDays, limit],
      );
      await this.remove(
        tx,
        expired.map(({ id }) => id),
      );
      return expired.length;
    };
    await inBatches((limit) => db.transaction((tx) => purgeBatch(tx, limit)), signal);
  }

  async holdings(email: string): Promise<Holding[]> {
    const { length: count } = await this.addressedTo(email);
    return [{ kind: 'E-mails', count, keptBecause: null }];
  }

  erase(email: string): Promise<void> {
    return this.core.db.transaction(async (tx) => {
      const ids = await this.addressedTo(email, tx);
      await stopMessages(tx, 'The recipient’s data was erased', 'id = any($2)', [ids]);
      await this.remove(tx, ids);
    });
  }

  async addressedTo(email: string, sql: Sql = this.core.db): Promise<string[]> {
    const rows = await sql.rows<{ id: string }>(
      `select message_id as id from docket.message_contents
       where hashtext(lower(recipient)) = hashtext(lower($1)) and lower(recipient) = lower($1)`,
      [email.trim()],
    );
    return rows.map(({ id }) => id);
  }

  private async remove(tx: Transaction, ids: string[]): Promise<void> {
    await tx.run('update docket.messages set purged_at = now(), owner = null where id = any($1)', [ids]);
    await tx.run('delete from docket.message_contents where message_id = any($1)', [ids]);
    await announce(tx, TOPICS.messages, ids);
  }
}
