import { announce } from '../../db/change-feed.js';
import { WorkQueue, type Lease } from '../../db/work-queue.js';
import { describeError } from '../../support/errors.js';
import { drain } from '../../support/lanes.js';
import type { Core } from '../area.js';
import { exportBatch, type IdRange, type RunningJob } from './export-batch.js';
import { sealFile } from './file-bytes.js';
import { reviewJob } from './job-status.js';
import { TOPICS } from './names.js';
import { Press, readMappings, type PinnedMapping } from './press.js';

const BATCH_IDS = 2500;
/** While Postgres writes one batch, the next is read and rendered. */
const LANES = 2;

interface Scope {
  last_request_id: number;
  mappings: PinnedMapping[];
}

interface JobRow extends Scope {
  id: string;
  status: string;
  rendered: boolean;
}

/** Turns export jobs into stored files. A job that stops is resumed and never given up, as its files hold letters. */
export class Exporter {
  readonly queue: WorkQueue<JobRow>;

  constructor(private readonly core: Core) {
    this.queue = new WorkQueue(core.db, {
      table: 'docket.export_jobs',
      idType: 'uuid',
      topic: TOPICS.jobs,
      leaseSeconds: 15,
      backOff: { firstSeconds: 2, maxSeconds: 60 },
    });
  }

  async renderDue(signal: AbortSignal): Promise<void> {
    const where = `status = 'RENDERING' or not exists (select from docket.export_jobs where status = 'RENDERING')`;
    while (!signal.aborted) {
      const [lease] = await this.queue.claim(1, { where });
      if (!lease) return;
      try {
        await this.queue.holding(lease, () => this.render(lease, signal));
      } catch (err) {
        if (signal.aborted)
          return void (await this.queue.settle([{ lease, outcome: { kind: 'postpone', seconds: 0 } }]));
        this.core.log.error({ err, job: lease.row.id }, 'An export stopped, and will be resumed');
        await this.queue.settle([{ lease, outcome: { kind: 'retry', error: describeError(err) } }]);
      }
    }
  }

  private async render(lease: Lease<JobRow>, signal: AbortSignal): Promise<void> {
    const { db, settings } = this.core;
    const { id, status, rendered } = lease.row;
    if (!rendered) {
      const scope = status === 'QUEUED' ? await this.begin(lease) : lease.row;
      const job = { id, lease: lease.token, press: new Press(scope.mappings), timeZone: settings.timeZone };
      await this.exportLetters(job, scope.last_request_id, signal);
      const closed = await db.run(
        'update docket.export_jobs set rendered = true, rows_total = rows_done, mappings = null where id = $1 and lease = $2',
        [id, lease.token],
      );
      if (closed === 0) return;
    }

    const files = await db.rows<{ id: string }>(
      'select id from docket.export_files where job_id = $1 order by position',
      [id],
    );
    for (const file of files) {
      signal.throwIfAborted();
      await sealFile(this.core, file.id);
    }
    await db.transaction(async (tx) => {
      await this.queue.settle([{ lease, outcome: { kind: 'done', changes: { status: 'SENDING' } } }], tx);
      await reviewJob(tx, id);
    });
  }

  /** Fixes which letters and templates the job takes, so that a resumed job writes the same layout. */
  private begin(lease: Lease<JobRow>): Promise<Scope> {
    return this.core.db.transaction(async (tx) => {
      // Locked before the letters are counted: whoever asks for an export from now on must get another job.
      await tx.run('select from docket.export_jobs where id = $1 for no key update', [lease.row.id]);
      const mappings = await readMappings(tx);
      const waiting = await tx.one<{ last_request_id: number; rows_total: number }>(
        `select coalesce(max(request_id), 0) as last_request_id, count(*) as rows_total
         from docket.print_states where status = 'WAITING'`,
      );
      await this.queue.renew(lease, { status: 'RENDERING', mappings, ...waiting }, tx);
      await announce(tx, TOPICS.jobs, [lease.row.id]);
      return { ...waiting, mappings };
    });
  }

  private async exportLetters(job: RunningJob, lastId: number, signal: AbortSignal): Promise<void> {
    const ranges = this.waitingRanges(lastId);
    await drain({ lanes: LANES, signal }, async (onMore) => {
      const range = await ranges.next();
      if (range.done) return false;
      onMore();
      const { first, last } = range.value;
      for (let done = first - 1; done < last && !signal.aborted;) {
        done = await this.core.db.transaction((tx) => exportBatch(tx, job, { first: done + 1, last }));
      }
      return true;
    });
    signal.throwIfAborted();
  }

  private async *waitingRanges(lastId: number): AsyncGenerator<IdRange> {
    for (let last = 0; ;) {
      const next = await this.core.db.row<{ first: number }>(
        `select request_id as first from docket.print_states
         where status = 'WAITING' and request_id > $1 order by request_id limit 1`,
        [last],
      );
      if (!next || next.first > lastId) return;
      last = Math.min(next.first + BATCH_IDS - 1, lastId);
      yield { first: next.first, last };
    }
  }
}
