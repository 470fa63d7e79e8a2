import { announce, nudge } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { onlyOnce } from '../../db/idempotency.js';
import { loadEntity, loadMany } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import { ExportFileEntity, type ExportFileRow, type ExportFileStatus } from '../../entities/printing.js';
import { Refusal } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import type { Delivery, StoredFile } from './delivery.js';
import { reviewJob } from './job-status.js';
import { readChunks } from './file-bytes.js';
import { JOBS, TOPICS } from './names.js';

export interface FileFilter {
  status?: ExportFileStatus | null;
  reported?: boolean | null;
}

type FileKeys = Pick<StoredFile, 'id' | 'job_id'>;

const noSuchFile = (): Refusal => Refusal.because('NOT_FOUND', 'There is no such export file', ['id']);
const stillBeingWritten = (): Refusal => Refusal.because('WRONG_STATE', 'This file is still being written', ['id']);

/** Export files, and what people can do about them. */
export class Files {
  readonly find: (id: string) => Promise<ExportFileRow | null>;
  readonly ofJob: (jobId: string) => Promise<ExportFileRow[]>;
  readonly follower: Follower<ExportFileRow>;

  constructor(
    private readonly core: Core,
    private readonly delivery: Delivery,
  ) {
    this.find = loadEntity(core.db, ExportFileEntity);
    this.ofJob = loadMany<ExportFileRow>({
      read: (ids) => core.db.entities.find(ExportFileEntity, { jobId: ids }, { orderBy: { position: 'asc' } }),
      keyOf: (file) => file.jobId,
    });
    this.follower = new Follower(core.changes, TOPICS.files, this.find);
  }

  list(page: PageRequest, { status, reported }: FileFilter): Promise<Page<ExportFileRow>> {
    return pageEntities(this.core.db, ExportFileEntity, page, { by: 'position', where: { status, reported } });
  }

  /** Personal data: the bytes that the printer is sent. */
  async open(id: string): Promise<{ file: ExportFileRow; bytes: AsyncIterable<Buffer> }> {
    const file = await this.get(id);
    if (file.sha256 === null) throw stillBeingWritten();
    return { file, bytes: readChunks(this.core.db, file.id) };
  }

  /** Queues the same bytes under the same name. A file that is still being tried is tried again at once. */
  async resend(actor: Actor, id: string, key: string, printAgain: boolean): Promise<ExportFileRow> {
    const request = { caller: actor.id, operation: 'exportFileResend', key, input: [id.toLowerCase(), printAgain] };
    await this.core.db.transaction((tx) =>
      onlyOnce(tx, request, async () => {
        const file = await lockSealed(tx, id);
        const mayBePrinted = file.status === 'SUCCEEDED' || file.status === 'UNCERTAIN';
        if (mayBePrinted && !printAgain) {
          const has = file.status === 'SUCCEEDED' ? 'already has' : 'may already have';
          const message = `The printer ${has} this file. Set printAgain to send its letters again`;
          throw Refusal.because('CONFIRMATION_REQUIRED', message, ['printAgain']);
        }
        if (mayBePrinted) await setPartsSent(tx, id, 0);
        await requeue(tx, [file]);
        return id;
      }),
    );
    return this.get(id);
  }

  /**
   * Queues every failed file, and returns how many. The printer lacks them, so a repeat cannot print one twice.
   * Files that the same outage left waiting for their next attempt go with them.
   */
  resendFailed(): Promise<number> {
    return this.core.db.transaction(async (tx) => {
      const files = await tx.rows<FileKeys & Pick<StoredFile, 'status'>>(
        `select id, job_id, status from docket.export_files
         where status = 'FAILED' or status = 'QUEUED' and lease is null and due_at > now()
         order by position for no key update`,
      );
      await requeue(tx, files);
      return files.filter(({ status }) => status === 'FAILED').length;
    });
  }

  /** A person's word that the printer has the file. If only its manifest is still to go, that is sent next. */
  async markDelivered(id: string): Promise<ExportFileRow> {
    await this.core.db.transaction(async (tx) => {
      const file = await lockSealed(tx, id);
      if (file.status === 'SUCCEEDED') return;
      if (file.status !== 'UNCERTAIN' && file.status !== 'FAILED') {
        throw Refusal.because('WRONG_STATE', 'This file is still being sent', ['id']);
      }
      if (file.status === 'UNCERTAIN' && file.manifest !== null && file.parts_sent === 0) {
        await setPartsSent(tx, id, 1);
        return requeue(tx, [file]);
      }
      await tx.run(
        `update docket.export_files set status = 'SUCCEEDED', sent_at = now(), last_error = null where id = $1`,
        [id],
      );
      await this.delivery.recordDelivered(tx, file);
      await reviewJob(tx, file.job_id);
      await announce(tx, TOPICS.files, [file.id]);
    });
    return this.get(id);
  }

  async setReported(id: string, reported: boolean): Promise<ExportFileRow> {
    const file = await this.get(id);
    await this.core.db.transaction(async (tx) => {
      await tx.run('update docket.export_files set reported = $2 where id = $1', [file.id, reported]);
      await announce(tx, TOPICS.files, [file.id]);
    });
    return this.get(id);
  }

  private async get(id: string): Promise<ExportFileRow> {
    const file = await this.find(id);
    if (!file) throw noSuchFile();
    return file;
  }
}

async function lockSealed(tx: Transaction, id: string): Promise<StoredFile> {
  const file =
    isUuid(id) && (await tx.row<StoredFile>('select * from docket.export_files where id = $1 for no key update', [id]));
  if (!file) throw noSuchFile();
  if (file.status === 'RENDERING') throw stillBeingWritten();
  return file;
}

async function setPartsSent(tx: Transaction, id: string, parts: number): Promise<void> {
  await tx.run('update docket.export_files set parts_sent = $2, renaming_from = null where id = $1', [id, parts]);
}

/** An attempt in progress is left to finish. */
async function requeue(tx: Transaction, files: FileKeys[]): Promise<void> {
  const ids = files.map(({ id }) => id);
  await tx.run(
    `update docket.export_files set status = 'QUEUED', due_at = now(), attempt_count = 0 where id = any($1) and lease is null`,
    [ids],
  );
  for (const jobId of new Set(files.map(({ job_id }) => job_id))) await reviewJob(tx, jobId);
  await announce(tx, TOPICS.files, ids);
  await nudge(tx, JOBS.deliver);
}
