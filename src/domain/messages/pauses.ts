import { announce, nudge } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { MessagePauseEntity, type MessagePauseRow } from '../../entities/messages.js';
import { Refusal } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import { JOBS, TOPICS } from './names.js';

/** The pauses are announced and followed as one item. */
export const ALL_PAUSES = 'all';

const PROBE_SECONDS = 30;

export interface NewPause {
  cause: MessagePauseRow['cause'];
  /** Without one, all sending stops. */
  templateId?: string | null;
  reason: string;
}

/** A pause keeps messages waiting. One that Docket imposed lets probes through, until Notify answers one differently. */
export class Pauses {
  constructor(private readonly core: Core) {}

  list(): Promise<MessagePauseRow[]> {
    return this.core.db.entities.findAll(MessagePauseEntity, { orderBy: { since: 'asc' } });
  }

  async pause(actor: Actor, templateId?: string | null): Promise<void> {
    if (typeof templateId === 'string' && !isUuid(templateId))
      throw Refusal.because('INVALID', 'A Notify template id is a UUID', ['templateId']);
    const reason = `Paused by ${actor.name}`;
    await this.core.db.transaction((tx) => this.impose(tx, { cause: 'ADMIN', templateId, reason }));
  }

  /** Ends one pause, or all of them. */
  async resume(id?: string | null): Promise<void> {
    const all = typeof id !== 'string';
    const ids = (await this.list()).map((pause) => pause.id).filter((each) => all || each === id.toLowerCase());
    if (!all && ids.length === 0)
      throw Refusal.because('NOT_FOUND', 'There is no such pause; it may have ended', ['pauseId']);
    await this.core.db.transaction((tx) => this.lift(tx, ids));
  }

  /** Returns its id, which stays the same while a pause is imposed again. */
  async impose(tx: Transaction, { cause, templateId, reason }: NewPause): Promise<string> {
    const { id, isNew } = await tx.one<{ id: string; isNew: boolean }>(
      `insert into docket.message_pauses (cause, template_id, reason, probe_at)
       values ($1, lower($2), $3, case $1
         when 'MISCONFIGURATION' then now() + make_interval(secs => $4)
         -- Just after midnight, the refusal may be Notify's clock catching up.
         when 'DAILY_LIMIT' then greatest(date_trunc('day', now() - interval '5 minutes', 'UTC') + interval '24 hours',
                                          now() + make_interval(secs => $4)) end)
       on conflict (cause, coalesce(template_id, '')) do update set reason = excluded.reason, probe_at = excluded.probe_at
       returning id, since = now() as "isNew"`,
      [cause, templateId, reason, PROBE_SECONDS],
    );
    if (isNew && cause !== 'ADMIN') this.core.log.error({ cause, templateId, reason }, 'E-mail is paused');
    await announce(tx, TOPICS.pauses, [ALL_PAUSES]);
    return id;
  }

  async lift(tx: Transaction, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await tx.run('delete from docket.message_pauses where id = any($1)', [ids]);
    await announce(tx, TOPICS.pauses, [ALL_PAUSES]);
    await nudge(tx, JOBS.send);
  }

  /** Whether this worker is the one to send a probe through these pauses. */
  async claimProbe(ids: string[]): Promise<boolean> {
    const claimed = await this.core.db.run(
      `update docket.message_pauses set probe_at = now() + make_interval(secs => $2)
       where id = any($1) and probe_at <= now()`,
      [ids, PROBE_SECONDS],
    );
    return claimed === ids.length;
  }
}
