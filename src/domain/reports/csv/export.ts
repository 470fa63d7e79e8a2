import { setImmediate } from 'node:timers/promises';
import { DateTime } from 'luxon';
import { csvLine } from '../../../support/csv/index.js';
import type { Core } from '../../area.js';
import type { PublishedReport } from '../report.js';
import { PUBLISHED_COLUMNS } from '../store.js';
import { ALL_HEADERS, reportLine } from './columns.js';

const BATCH_SIZE = 500;

export function exportFileName(zone: string): string {
  return `${DateTime.now().setZone(zone).toFormat('yyyy-MM-dd-HHmm')}-prompt-payments.csv`;
}

/** Every report that is not archived, in order of id. A slow reader holds no connection, and one batch of memory. */
export async function* exportReports({ db, settings }: Core): AsyncGenerator<string> {
  // Archived reports are dropped here. Given that condition, Postgres would sort a newly imported table for each batch.
  const read = (after: number): Promise<(PublishedReport & { archivedAt: Date | null })[]> =>
    db.prepared(
      `select ${PUBLISHED_COLUMNS}, archived_at as "archivedAt" from docket.reports r where id > $1 order by id limit $2`,
      [after, BATCH_SIZE],
    );
  let batch = await read(0);
  yield csvLine(ALL_HEADERS);
  for (let last = batch.at(-1); last; last = batch.at(-1)) {
    // If the reader leaves, nobody awaits this.
    const next = read(last.id);
    next.catch(() => undefined);
    // The statement goes out first, so that Postgres reads the next batch while this one is written.
    await setImmediate();
    const shown = batch.filter((report) => !report.archivedAt);
    yield shown.map((report) => reportLine(report, settings.reports.siteUrl)).join('');
    batch = await next;
  }
}
