import { announce, nudge } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadEntity } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import { ExportJobEntity, type ExportJobRow, type ExportJobStatus } from '../../entities/printing.js';
import type { Core } from '../area.js';
import { OLDEST_WAITING } from './letter-store.js';
import { releaseNewlyMapped } from './mappings.js';
import { JOBS, TOPICS } from './names.js';

export class Exports {
  readonly find: (id: string) => Promise<ExportJobRow | null>;
  readonly follower: Follower<ExportJobRow>;

  constructor(private readonly core: Core) {
    this.find = loadEntity(core.db, ExportJobEntity);
    this.follower = new Follower(core.changes, TOPICS.jobs, this.find);
  }

  list(page: PageRequest, status?: ExportJobStatus | null): Promise<Page<ExportJobRow>> {
    return pageEntities(this.core.db, ExportJobEntity, page, { by: 'position', where: { status } });
  }

  /** The job that will take the letters now waiting, or null if there are none. At most one job queues behind another. */
  async run(): Promise<ExportJobRow | null> {
    await releaseNewlyMapped(this.core.db);
    const id = await this.core.db.transaction(async (tx) => {
      if (!(await tx.row(`select where ${OLDEST_WAITING} is not null`))) return null;
      const job = await tx.one<{ id: string }>(
        `insert into docket.export_jobs as job default values
         on conflict (status) where status in ('QUEUED', 'RENDERING') do update set status = job.status returning id`,
      );
      await announce(tx, TOPICS.jobs, [job.id]);
      await nudge(tx, JOBS.render);
      return job.id;
    });
    return id === null ? null : this.find(id);
  }
}
