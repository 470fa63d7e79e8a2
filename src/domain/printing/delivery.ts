import { hash } from 'node:crypto';
import type { SftpSettings } from '../../config/printing.js';
import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { WorkQueue, type Changes, type Lease, type Outcome } from '../../db/work-queue.js';
import { SftpSession } from '../../gateways/sftp.js';
import { describeError } from '../../support/errors.js';
import { drain } from '../../support/lanes.js';
import type { Core } from '../area.js';
import { reviewJob } from './job-status.js';
import { readChunks } from './file-bytes.js';
import { TOPICS } from './names.js';
import type { Notices } from './notices.js';
import { InDoubt, NameTaken, TakenOver, Upload, type Part, type Trail } from './upload.js';

const CONNECTIONS = 3;

export interface StoredFile extends Trail {
  id: string;
  job_id: string;
  stem: string;
  name: string;
  status: string;
  sha256: string;
  manifest: string | null;
  parts_sent: number;
  sent_at: Date | null;
}

/** Sends stored files to the printer, each on its own connection so that it succeeds or fails alone. */
export class Delivery {
  readonly queue: WorkQueue<StoredFile>;

  constructor(
    private readonly core: Core,
    private readonly notices: Notices,
  ) {
    this.queue = new WorkQueue(core.db, {
      table: 'docket.export_files',
      idType: 'uuid',
      topic: TOPICS.files,
      leaseSeconds: 15,
      backOff: { firstSeconds: 2, maxSeconds: 600 },
    });
  }

  /** Without SFTP settings, files stay queued. */
  async deliverDue(signal: AbortSignal): Promise<void> {
    const { sftp } = this.core.settings.printing;
    if (!sftp) return;
    await drain({ lanes: CONNECTIONS, signal }, async (onMore) => {
      const [lease] = await this.queue.claim(1);
      if (!lease) return false;
      onMore();
      // Finishing locks the row, so a heartbeat during it would only tie up a connection.
      await this.finish(lease, await this.queue.holding(lease, () => this.attempt(sftp, lease)));
      return true;
    });
  }

  /** What follows from a delivery. Letters are reported as sent only once, however often their file is. */
  async recordDelivered(tx: Transaction, file: StoredFile): Promise<void> {
    await this.notices.filePrinted(tx, file.name);
    if (file.sent_at === null) await this.notices.lettersSent(tx, file.id);
  }

  private async attempt(settings: SftpSettings, lease: Lease<StoredFile>): Promise<Outcome> {
    const file = lease.row;
    const record = async (changes: Changes): Promise<void> => {
      if (!(await this.queue.renew(lease, changes))) throw new TakenOver('Another worker has taken over this file');
      Object.assign(file, changes);
    };
    const sendParts = async (sftp: SftpSession): Promise<void> => {
      await sftp.checkDirectory();
      for (const part of this.partsOf(file).slice(file.parts_sent)) {
        await new Upload(sftp, file, record).send(part);
        await record({ parts_sent: file.parts_sent + 1, renaming_from: null, temporary_names: [] });
      }
    };

    try {
      await record({ status: 'SENDING' });
      await announce(this.core.db, TOPICS.files, [file.id]);
      if (file.parts_sent < this.partsOf(file).length) await SftpSession.use(settings, sendParts);
      return { kind: 'done', changes: { status: 'SUCCEEDED', sent_at: new Date(), last_error: null } };
    } catch (cause) {
      const error = describeError(cause);
      this.core.log.warn({ file: file.name, error }, 'Could not deliver a print file');
      const final = cause instanceof InDoubt || cause instanceof NameTaken;
      if (!final && lease.attempt < this.core.settings.printing.deliveryAttempts) {
        return { kind: 'retry', error, changes: { status: 'QUEUED', last_error: error } };
      }
      return {
        kind: 'fail',
        error,
        changes: { status: file.renaming_from ? 'UNCERTAIN' : 'FAILED', last_error: error },
      };
    }
  }

  private async finish(lease: Lease<StoredFile>, outcome: Outcome): Promise<void> {
    const file = lease.row;
    await this.core.db.transaction(async (tx) => {
      const [settled] = await this.queue.settle([{ lease, outcome }], tx);
      if (!settled) return;
      if (outcome.kind === 'done') await this.recordDelivered(tx, file);
      await reviewJob(tx, file.job_id);
    });
  }

  private partsOf({ id, stem, name, sha256, manifest }: StoredFile): Part[] {
    const data = { name, sha256, read: () => readChunks(this.core.db, id) };
    if (manifest === null) return [data];
    return [data, { name: `${stem}.manifest`, sha256: hash('sha256', manifest), read: () => [Buffer.from(manifest)] }];
  }
}
