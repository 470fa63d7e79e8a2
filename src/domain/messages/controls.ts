import { z } from 'zod';
import { announce, nudge } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { ProblemCode, Refusal } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import type { Core } from '../area.js';
import { MESSAGE_COLUMNS, type Message, type MessageKind, type MessageStatus } from './message.js';
import { JOBS, TOPICS } from './names.js';
import { stopMessages } from './stopping.js';
import { DOUBT_SECONDS } from './queue.js';

/** What is left out stays as it is. */
export interface Corrections {
  recipient?: string | null;
  templateId?: string | null;
  /** Added to the message's values, and treated as users' text. */
  personalisation?: unknown;
}

/** Either the messages named, or those with a status. */
export interface Selection {
  ids?: string[] | null;
  status?: MessageStatus | null;
  kind?: MessageKind | null;
  upTo?: string | null;
}

export const MAX_SELECTED = 10_000;

const corrections = z.object({
  recipient: z
    .email({ pattern: z.regexes.html5Email, error: 'Enter an e-mail address, like name@example.com' })
    .nullish(),
  templateId: z.guid('A Notify template id is a UUID').nullish(),
  personalisation: z
    .record(z.string(), z.string('Each value must be text'), 'Give an object of names and values')
    .nullish(),
});

const BY_ADMIN = 'Cancelled by an admin';
const CANCELLABLE = `status in ('PENDING', 'HELD', 'FAILED') and cancel_reason is null`;
const COMPLETE = `purged_at is null and template_id is not null
  and exists (select from docket.message_contents where message_id = id and recipient is not null)`;

/** What an admin can do to messages. */
export class Controls {
  /** Held, with a doubt too old for a look-up to settle. */
  private readonly undecidable: string;

  constructor(private readonly core: Core) {
    const days = core.settings.messages.notifyRetentionDays;
    this.undecidable = `(status = 'HELD' and doubt_since <= now() - interval '${days * 24} hours') is true`;
  }

  /** `sendAgain` accepts the risk of a duplicate, when Notify can no longer say whether it had the message. */
  retry(id: string, changes: Corrections, sendAgain: boolean): Promise<void> {
    return this.core.db.transaction(async (tx) => {
      const { status, cancelReason, purgedAt } = await lock(tx, id);
      if (cancelReason) throw wrongState(`This message was cancelled: ${cancelReason}`);
      if (status === 'SENT' || status === 'DELIVERED') throw wrongState('This message has been sent');
      if (purgedAt) throw wrongState('This message’s contents have been purged');
      if (await tx.run(`update docket.messages set doubt_since = null where id = $1 and ${this.undecidable}`, [id])) {
        const warning = 'This message may have been sent already. Set sendAgain to send it regardless';
        if (!sendAgain) throw Refusal.because('CONFIRMATION_REQUIRED', warning, ['sendAgain']);
      }
      await correct(tx, id, changes);
      if ((await requeue(tx, [id])) === 0) throw wrongState('This message is being sent at this moment');
    });
  }

  /** Passes over messages that need a decision or a correction, and returns how many were retried. */
  retryMany(selection: Selection): Promise<number> {
    const retryable = `${CANCELLABLE} and ${COMPLETE} and lease is null and not ${this.undecidable}`;
    return this.core.db.transaction(async (tx) => requeue(tx, await lockSelected(tx, selection, retryable)));
  }

  cancel(id: string): Promise<void> {
    return this.core.db.transaction(async (tx) => {
      const { status } = await lock(tx, id);
      if (status === 'SENT' || status === 'DELIVERED') throw wrongState('This message has been sent');
      await stopMessages(tx, BY_ADMIN, 'id = $2', [id]);
    });
  }

  cancelMany(selection: Selection): Promise<number> {
    return this.core.db.transaction(async (tx) => {
      const ids = await lockSelected(tx, selection, CANCELLABLE);
      return (await stopMessages(tx, BY_ADMIN, 'id = any($2)', [ids])).length;
    });
  }
}

const wrongState = (message: string): Refusal => Refusal.because('WRONG_STATE', message, ['id']);

async function lock(tx: Transaction, id: string): Promise<Message> {
  const message =
    isUuid(id) &&
    (await tx.row<Message>(`select ${MESSAGE_COLUMNS} from docket.messages where id = $1 for no key update`, [id]));
  if (!message) throw Refusal.because('NOT_FOUND', 'There is no such message', ['id']);
  return message;
}

/** Picks the oldest, but locks them by id as a sender does, or the two could deadlock. */
async function lockSelected(
  tx: Transaction,
  { ids, status, kind, upTo }: Selection,
  eligible: string,
): Promise<string[]> {
  if (!ids && !status) throw Refusal.because('REQUIRED', 'Give ids or a status');
  if (ids && ids.length > MAX_SELECTED) {
    throw Refusal.because('TOO_LARGE', `Give at most ${MAX_SELECTED} ids`, ['ids']);
  }
  const chosen = `($1::uuid[] is null or id = any($1)) and ($2::text is null or status = $2)
    and ($3::text is null or kind = $3) and ${eligible}
    and ($4::uuid is null or position <= (select position from docket.messages where id = $4))`;
  const rows = await tx.rows<{ id: string }>(
    `select id from docket.messages
     where id = any(array(select id from docket.messages where ${chosen} order by position limit ${MAX_SELECTED}))
       and ${chosen}
     order by id for no key update`,
    [ids?.filter(isUuid), status, kind, upTo],
  );
  return rows.map(({ id }) => id);
}

async function correct(tx: Transaction, id: string, changes: Corrections): Promise<void> {
  const { data, error } = corrections.safeParse(changes);
  if (error) {
    throw new Refusal(
      error.issues.map(({ path, message }) => ({
        code: ProblemCode.INVALID,
        field: ['input', ...path.map(String)],
        message,
      })),
    );
  }
  const values = data.personalisation ?? {};
  const corrected = await tx.one<{ recipient: string | null; templateId: string | null }>(
    `with message as (
       update docket.messages set template_id = coalesce(lower($2), template_id) where id = $1 returning template_id
     )
     update docket.message_contents
     set recipient = coalesce($3, recipient), personalisation = personalisation || $4,
         untrusted_keys = untrusted_keys || array(select unnest($5::text[]) except select jsonb_object_keys(personalisation))
     where message_id = $1 returning recipient, (select template_id from message) as "templateId"`,
    [id, data.templateId, data.recipient, values, Object.keys(values)],
  );
  Refusal.throwIfAny(
    Object.entries(corrected)
      .filter(([, value]) => !value)
      .map(([field]) => ({
        code: ProblemCode.REQUIRED,
        field: ['input', field],
        message: `This message has no ${field}: give one`,
      })),
  );
}

/** A message in doubt keeps its wait, and is looked up before any send. */
async function requeue(tx: Transaction, ids: string[]): Promise<number> {
  const count = await tx.run(
    `update docket.messages
     set status = 'PENDING', reason = null, attempt_count = 0, sent_at = null, finished_at = null, receipt = null,
         failed_notify_ids = array_remove(failed_notify_ids || notify_id, null), notify_id = null,
         due_at = least(due_at, now() + make_interval(secs => case when doubt_since is null then 0 else $2::int end))
     where id = any($1) and lease is null`,
    [ids, DOUBT_SECONDS],
  );
  await announce(tx, TOPICS.messages, ids);
  await nudge(tx, JOBS.send);
  return count;
}
