import { announce } from '../../db/change-feed.js';
import { inBatches } from '../../db/in-batches.js';
import type { Sql } from '../../db/sql.js';
import type { Core } from '../area.js';
import type { Delivery } from './delivery.js';
import type { Exporter } from './exporter.js';
import { TOPICS } from './names.js';

const EXPIRED = 'now() - make_interval(days => $1)';

/** Removes personal data from printing once its time is up. */
export class Purge {
  constructor(
    private readonly core: Core,
    private readonly exporter: Exporter,
    private readonly delivery: Delivery,
  ) {}

  /** Takes delivered files with their letters, cancelled letters and emptied jobs. Unsent work stays. */
  async expired(signal: AbortSignal): Promise<void> {
    const { db, settings } = this.core;
    const days = settings.printing.retentionDays;
    const files = await db.rows<{ id: string }>(
      `select id from docket.export_files where status = 'SUCCEEDED' and sent_at < ${EXPIRED} order by position`,
      [days],
    );
    for (const { id } of files) {
      await inBatches((limit) => purgeLetters(db, 'file_id = $1', id, limit), signal);
      if (signal.aborted) return;
      await this.deleteFile(id, days);
    }
    await inBatches(
      (limit) => purgeLetters(db, `status = 'CANCELLED' and changed_at < ${EXPIRED}`, days, limit),
      signal,
    );
    await this.deleteEmptyJobs(days);
  }

  /** The file is checked again, since it may have been queued for resending meanwhile. */
  private async deleteFile(id: string, days: number): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const deleted = await tx.run(
        `delete from docket.export_files where id = $2 and status = 'SUCCEEDED' and sent_at < ${EXPIRED}`,
        [days, id],
      );
      if (deleted === 0) return;
      await this.delivery.queue.forget(tx, [id]);
      await announce(tx, TOPICS.files, [id]);
      await announce(tx, TOPICS.letters, null);
    });
  }

  private async deleteEmptyJobs(days: number): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const jobs = await tx.rows<{ id: string }>(
        `delete from docket.export_jobs job
         where finished_at < ${EXPIRED} and not exists (select from docket.export_files where job_id = job.id) returning id`,
        [days],
      );
      const ids = jobs.map(({ id }) => id);
      await this.exporter.queue.forget(tx, ids);
      await announce(tx, TOPICS.jobs, ids);
    });
  }
}

/** Leaves only each letter's action id, which is what stops a replay from printing. */
function purgeLetters(sql: Sql, condition: string, value: unknown, limit: number): Promise<number> {
  return sql.run(
    `with purged as (
       delete from docket.print_states
       where request_id = any(array(select request_id from docket.print_states where ${condition} order by request_id limit $2))
       returning request_id
     )
     update docket.print_requests set data = null, action_type = null, reference = null, email_address = null
     where id = any(array(select request_id from purged))`,
    [value, limit],
  );
}
