import { randomUUID } from 'node:crypto';
import { announce, nudge } from '../../db/change-feed.js';
import type { Sql, Transaction } from '../../db/sql.js';
import { MESSAGE_COLUMNS, type Message, type MessageSourceType, type NewMessage } from './message.js';
import { JOBS, TOPICS } from './names.js';
import { stopMessages } from './stopping.js';

const ENQUEUE = `
  with new as (
    select * from jsonb_to_recordset($1) as new(
      id uuid, kind text, source jsonb, "templateId" text, owner text, "holdReason" text,
      recipient text, personalisation jsonb, "untrustedKeys" text[])
  ), contents as (
    insert into docket.message_contents (message_id, recipient, personalisation, untrusted_keys)
    select id, recipient, personalisation, coalesce("untrustedKeys", '{}') from new
  )
  insert into docket.messages (id, kind, source_type, source_id, template_id, owner, reason, status, due_at)
  select id, kind, source->>'type', source->>'id', lower("templateId"), owner, "holdReason",
         case when "holdReason" is null then 'PENDING' else 'HELD' end,
         case when "holdReason" is null then now() end
  from new`;

/** How the other areas send e-mail: by storing it in the transaction that causes it. */
export class MessageOutbox {
  /** Returns the messages' ids, in order. */
  async enqueue(tx: Transaction, messages: readonly NewMessage[]): Promise<string[]> {
    if (messages.length === 0) return [];
    const rows = messages.map((message) => ({ ...message, id: randomUUID(), holdReason: holdReasonOf(message) }));
    const ids = rows.map(({ id }) => id);
    await tx.prepared(ENQUEUE, [JSON.stringify(rows)]);
    await announce(tx, TOPICS.messages, ids);
    await nudge(tx, JOBS.send);
    return ids;
  }

  /** Stops the sources' messages, and returns those that are now certain never to be sent. */
  async withdraw(
    tx: Transaction,
    type: MessageSourceType,
    sourceIds: readonly string[],
    reason: string,
  ): Promise<Message[]> {
    const stopped = await stopMessages(tx, reason, 'source_type = $2 and source_id = any($3)', [type, sourceIds]);
    return stopped.filter(({ status, doubtSince }) => status === 'CANCELLED' && !doubtSince);
  }

  /** Oldest first. */
  ofSources(sql: Sql, type: MessageSourceType, sourceIds: readonly string[]): Promise<Message[]> {
    return sql.rows(
      `select ${MESSAGE_COLUMNS} from docket.messages where source_type = $1 and source_id = any($2) order by position`,
      [type, sourceIds],
    );
  }
}

function holdReasonOf({ holdReason, recipient, templateId }: NewMessage): string | null {
  if (holdReason) return holdReason;
  if (!recipient) return 'It has no recipient';
  return templateId ? null : 'It has no Notify template';
}
