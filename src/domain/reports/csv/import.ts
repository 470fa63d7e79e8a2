import { announce } from '../../../db/change-feed.js';
import type { Database } from '../../../db/database.js';
import { textColumns } from '../../../db/text-array.js';
import { openCsv } from '../../../support/csv/index.js';
import type { Core } from '../../area.js';
import { REPORT_TOPIC, type PublishedReport } from '../report.js';
import { PUBLISHED_COLUMNS } from '../store.js';
import { HEADERS, reportLine, REQUIRED_HEADERS } from './columns.js';
import { rowReader, type ImportedReport, type RowProblem } from './row-reader.js';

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

interface Entry {
  row: number;
  report: ImportedReport;
  /** Made ahead, while Postgres is busy with the batch before. */
  columns: (string | null)[];
}

const BATCH_ROWS = 500;
const BATCH_CHARACTERS = 2_000_000;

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

  const save = async (entries: Entry[]): Promise<void> => {
    const inserted = await insertNew(core.db, entries);
    const others: Entry[] = [];
    for (const entry of entries) {
      // Deleting the id sends a second row that has it to be compared with the first.
      if (!inserted.delete(entry.report.id)) others.push(entry);
      else if (entry.report.flags.length > 0) totals.flagged++;
    }
    totals.imported += entries.length - others.length;
    const stored = await storedLines(
      core,
      others.map(({ report }) => report.id),
    );
    for (const { row, report } of others) {
      if (stored.get(report.id) === reportLine(report, core.settings.reports.siteUrl)) totals.unchanged++;
      else refuse([{ row, column: HEADERS.id, message: `A different report already has the id ${report.id}` }]);
    }
    observer.progress(totals);
  };

  let batch: Entry[] = [];
  let characters = 0;
  let saving = Promise.resolve();
  try {
    for await (const row of table.rows) {
      const report = read(row);
      if (Array.isArray(report)) refuse(report);
      else batch.push({ row: row.number, report, columns: columnsOf(report) });
      for (const cell of row.cells) characters += cell.length;
      if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
      // Postgres stores one batch while the next is read.
      await saving;
      saving = save(batch);
      saving.catch(() => undefined);
      [batch, characters] = [[], 0];
    }
  } finally {
    await saving;
    await save(batch);
    if (totals.imported > 0) await announce(core.db, REPORT_TOPIC, null);
  }
  return totals;
}

const columnsOf = (report: ImportedReport): Entry['columns'] => [
  String(report.id),
  report.companyNumber,
  report.companyName,
  String(report.regime),
  report.startDate ?? null,
  report.endDate ?? null,
  report.filingDate,
  report.flags.length > 0 ? JSON.stringify(report.flags) : null,
  report.importedUrl,
  report.importedCells && JSON.stringify(report.importedCells),
  JSON.stringify(report.answers),
];

/** Gives the ids that were free. */
async function insertNew(db: Database, entries: Entry[]): Promise<Set<number>> {
  if (entries.length === 0) return new Set();
  const columns = textColumns(entries.map((entry) => entry.columns));
  await reserveIdsUpTo(db, Math.max(...entries.map(({ report }) => report.id)));
  const inserted = await db.prepared<{ id: number }>(
    `insert into docket.reports (id, company_number, company_name, regime, start_date, end_date, filing_date, filed_at,
                                 flags, imported_url, imported_cells, answers)
     select id::int, number, name, regime::int, start::date, finish::date, filed::date, filed::date,
            array(select json_array_elements_text(flags::json)), url, cells::json, answers::json
     from unnest(${columns.map((_column, index) => `$${index + 1}::text[]`).join()})
       given(id, number, name, regime, start, finish, filed, flags, url, cells, answers)
     on conflict (id) do nothing returning id`,
    columns,
  );
  return new Set(inserted.map(({ id }) => id));
}

/** The lock stops a filing from taking an id between the reading of the sequence and its setting. */
async function reserveIdsUpTo(db: Database, id: number): Promise<void> {
  await db.run(`
    lock docket.reports in share mode;
    select setval('docket.reports_id_seq', ${id}) from docket.reports_id_seq where last_value <= ${id}`);
}

async function storedLines({ db, settings }: Core, ids: number[]): Promise<Map<number, string>> {
  if (ids.length === 0) return new Map();
  const reports = await db.rows<PublishedReport>(
    `select ${PUBLISHED_COLUMNS} from docket.reports r where id = any($1)`,
    [ids],
  );
  return new Map(reports.map((report) => [report.id, reportLine(report, settings.reports.siteUrl)]));
}
