import pLimit from 'p-limit';
import type { Core } from '../area.js';
import { exportReports } from './csv/export.js';
import { admit, type Client, type VisitorLimit } from './visitors.js';

const PER_VISITOR: VisitorLimit = {
  name: 'reports-csv',
  rate: { capacity: 10, perSecond: 1 / 60 },
  refusal: 'You have downloaded the reports too often. Try again in a minute',
};
const BATCHES_AT_ONCE = 2;

/** Gives the CSV of all reports to anyone, without letting that crowd out other work. */
export class Downloads {
  private readonly inTurn = pLimit(BATCHES_AT_ONCE);

  constructor(private readonly core: Core) {}

  async begin(client: Client): Promise<AsyncIterable<unknown>> {
    await admit(this.core.db, client, PER_VISITOR);
    return this.takingTurns(exportReports(this.core));
  }

  /** A turn is one batch, not a whole download, so that slow readers cannot keep others out. */
  private async *takingTurns<Batch>(batches: AsyncGenerator<Batch>): AsyncGenerator<Batch> {
    const next = (): Promise<IteratorResult<Batch>> => this.inTurn(() => batches.next());
    try {
      for (let batch = await next(); !batch.done; batch = await next()) yield batch.value;
    } finally {
      await batches.return(undefined);
    }
  }
}
