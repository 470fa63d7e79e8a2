import { announce } from '../../db/change-feed.js';
import { Refusal } from '../../support/errors.js';
import type { Area, Concern, Core } from '../area.js';
import { SCHEDULE_TOPIC } from './schedules.js';

export interface Hold {
  lastActiveAt: Date | null;
}

/** A restored database does not know what was sent after its backup, so nothing is sent or deleted until someone has checked. */
export class RestoreHold {
  constructor(
    private readonly core: Core,
    private readonly areas: Area[],
  ) {}

  async find(): Promise<Hold | null> {
    const hold = await this.core.db.row<Hold>(
      `select (select max(last_started_at) from docket.schedules where irreversible) as "lastActiveAt" from docket.restore_hold`,
    );
    return hold ?? null;
  }

  /** For a disk snapshot or point-in-time recovery, which Docket cannot tell from a restart. */
  async place(): Promise<void> {
    await this.core.db.run('update docket.installation set checked_fingerprint = null');
    await announce(this.core.db, SCHEDULE_TOPIC, null);
  }

  async release(): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const released = await tx.run(
        `update docket.installation set checked_fingerprint = docket.fingerprint()
         where checked_fingerprint is distinct from docket.fingerprint()`,
      );
      if (!released) throw Refusal.because('WRONG_STATE', 'Nothing is on hold');
      for (const area of this.areas) await area.afterRestore?.(tx);
      await announce(tx, SCHEDULE_TOPIC, null);
    });
  }

  async concerns(): Promise<Concern[]> {
    const hold = await this.find();
    const summary = 'The database was restored: sending and deletion are on hold';
    return hold ? [{ kind: 'RESTORED', summary, count: 1, since: hold.lastActiveAt }] : [];
  }
}
