import { Batcher } from '../../db/batcher.js';
import type { Transaction } from '../../db/sql.js';
import type { Lease } from '../../db/work-queue.js';
import type { Core } from '../area.js';
import type { Allowance } from './allowance.js';
import type { Contents } from './contents.js';
import type { Pauses } from './pauses.js';
import { lockInOrder, type MessageQueue, type QueuedMessage } from './queue.js';
import { applyReceipts } from './receipts.js';
import { finishStopping } from './stopping.js';
import type { Verdict } from './verdict.js';

export interface Entry extends Verdict {
  lease: Lease<QueuedMessage>;
  /** The pauses that this message was let through to test. */
  probed: string[];
}

/** Commits verdicts and all that follows from them, many to a transaction. */
export class Ledger {
  private readonly batcher = new Batcher<Entry, undefined>({
    run: async (entries) => {
      if (entries.some(({ slowDown }) => slowDown)) await this.allowance.slowDown();
      await this.core.db.transaction((tx) => this.commit(tx, entries));
      return [];
    },
  });

  constructor(
    private readonly core: Core,
    private readonly queue: MessageQueue,
    private readonly contents: Contents,
    private readonly pauses: Pauses,
    private readonly allowance: Allowance,
  ) {}

  record(entry: Entry): Promise<void> {
    return this.batcher.add(entry);
  }

  private async commit(tx: Transaction, entries: Entry[]): Promise<void> {
    await lockInOrder(
      tx,
      entries.map(({ lease }) => lease.row.id),
    );
    const settled = await this.queue.settle(entries, tx);
    await finishStopping(
      tx,
      settled.filter((row) => row.cancel_reason).map(({ id }) => id),
    );
    await applyReceipts(
      tx,
      settled.filter(({ receipt }) => receipt).map(({ id }) => id),
    );
    await this.contents.keepRendering(
      tx,
      entries.flatMap(({ lease, notification }) => (notification ? { messageId: lease.row.id, notification } : [])),
    );

    await this.updatePauses(tx, entries);
    await this.allowance.giveBack(entries.filter(({ spent }) => !spent).length, tx);
  }

  private async updatePauses(tx: Transaction, entries: Entry[]): Promise<void> {
    const disproved = new Set(entries.flatMap(({ probed, answered }) => (answered ? probed : [])));
    const distinct = new Map(entries.map(({ pause }) => [`${pause?.cause} ${pause?.templateId}`, pause]));
    for (const pause of distinct.values()) if (pause) disproved.delete(await this.pauses.impose(tx, pause));
    await this.pauses.lift(tx, [...disproved]);
  }
}
