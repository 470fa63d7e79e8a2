import { announce } from '../../../db/change-feed.js';
import { openCsv } from '../../../support/csv/index.js';
import type { Core } from '../../area.js';
import { REPORT_TOPIC, type PublishedReport } from '../report.js';
import { PUBLISHED_COLUMNS } from '../store.js';
import { Batch, type Entry } from './batch.js';
import { HEADERS, reportLine, REQUIRED_HEADERS } from './columns.js';
import { rowReader, type RowProblem } from './row-reader.js';

export interface ImportTotals {
  imported: number;
  /** Of those imported. */
  flagged: number;
  /** Already stored, with the same cells. */
  unchanged: number;
  refused: number;
}

export interface ImportObserver {
  problem(problem: RowProblem): void;
  progress(totals: ImportTotals): void;
}

/** Loads a published export. Each batch commits by itself and a stored report is never changed, so it can be rerun. */
export async function importReports(
  core: Core,
  source: AsyncIterable<Uint8Array>,
  observer: ImportObserver,
): Promise<ImportTotals> {
  const table = await openCsv(source, REQUIRED_HEADERS);
  const read = rowReader(table, core.settings.reports.dutyStart);
  const totals: ImportTotals = { imported: 0, flagged: 0, unchanged: 0, refused: 0 };
  const refuse = (problems: RowProblem[]): void => {
    totals.refused++;
    problems.forEach((problem) => observer.problem(problem));
  };

  const save = async (batch: Batch): Promise<void> => {
    const inserted = await batch.insertNew(core.db);
    const taken: Entry[] = [];
    for (const entry of batch.entries) {
      // Deleting the id sends a second row that has it to be compared with the first.
      if (!inserted.delete(entry.id)) taken.push(entry);
      else if (entry.flagged) totals.flagged++;
    }
    totals.imported += batch.entries.length - taken.length;
    const different = await differingFromStored(core, batch, taken);
    totals.unchanged += taken.length - different.length;
    for (const { row, id } of different) {
      refuse([{ row, column: HEADERS.id, message: `A different report already has the id ${id}` }]);
    }
    observer.progress(totals);
  };

  let batch = new Batch();
  let saving = Promise.resolve();
  try {
    for await (const row of table.rows) {
      const report = read(row);
      if (Array.isArray(report)) refuse(report);
      else batch.add(row.number, report);
      if (!batch.isFull) continue;
      // Postgres stores one batch while the next is read.
      await saving;
      saving = save(batch);
      saving.catch(() => undefined);
      batch = new Batch();
    }
  } finally {
    await saving;
    await save(batch);
    if (totals.imported > 0) await announce(core.db, REPORT_TOPIC, null);
  }
  return totals;
}

async function differingFromStored({ db, settings }: Core, batch: Batch, entries: Entry[]): Promise<Entry[]> {
  if (entries.length === 0) return [];
  const lineOf = (report: PublishedReport): string => reportLine(report, settings.reports.siteUrl);
  const [given, stored] = await Promise.all([
    batch.reports(db),
    db.rows<PublishedReport>(`select ${PUBLISHED_COLUMNS} from docket.reports r where id = any($1)`, [
      entries.map(({ id }) => id),
    ]),
  ]);
  const storedLines = new Map(stored.map((report) => [report.id, lineOf(report)]));
  return entries.filter(({ id, index }) => storedLines.get(id) !== lineOf(given[index]!));
}
