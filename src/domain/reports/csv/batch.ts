import type { Database } from '../../../db/database.js';
import { TextArrayBuilder } from '../../../db/text-array.js';
import type { PublishedReport } from '../report.js';
import { PUBLISHED_COLUMNS } from '../store.js';
import { answersJson } from './answers-json.js';
import type { ImportedReport } from './row-reader.js';

export interface Entry {
  /** Its place in the batch. */
  index: number;
  row: number;
  id: number;
  flagged: boolean;
}

interface StoredColumn {
  name: string;
  type: string;
  text: (report: ImportedReport) => string | null;
}

const COLUMNS: StoredColumn[] = [
  { name: 'id', type: 'int', text: (report) => String(report.id) },
  { name: 'company_number', type: 'text', text: (report) => report.companyNumber },
  { name: 'company_name', type: 'text', text: (report) => report.companyName },
  { name: 'regime', type: 'int', text: (report) => String(report.regime) },
  { name: 'start_date', type: 'date', text: (report) => report.startDate ?? null },
  { name: 'end_date', type: 'date', text: (report) => report.endDate ?? null },
  { name: 'filing_date', type: 'date', text: (report) => report.filingDate },
  { name: 'flags', type: 'json', text: ({ flags }) => (flags.length > 0 ? JSON.stringify(flags) : null) },
  { name: 'imported_url', type: 'text', text: (report) => report.importedUrl },
  { name: 'imported_cells', type: 'json', text: ({ importedCells }) => importedCells && answersJson(importedCells) },
  { name: 'answers', type: 'json', text: (report) => answersJson(report.answers) },
];

const GIVEN = `(
  select place, ${COLUMNS.map(({ name, type }) => `${name}::${type}`).join()}
  from unnest(${COLUMNS.map((_column, index) => `$${index + 1}::text[]`).join()})
    with ordinality given(${COLUMNS.map(({ name }) => name).join()}, place)
)`;

const MAX_ROWS = 2000;
const MAX_BYTES = 4_000_000;

/** Reports on their way into the table. They wait as bytes, since objects that linger keep the garbage collector busy. */
export class Batch {
  readonly entries: Entry[] = [];
  private readonly columns = COLUMNS.map(({ text }) => ({ text, array: new TextArrayBuilder() }));

  add(row: number, report: ImportedReport): void {
    this.entries.push({ index: this.entries.length, row, id: report.id, flagged: report.flags.length > 0 });
    for (const { text, array } of this.columns) array.add(text(report));
  }

  get isFull(): boolean {
    return (
      this.entries.length >= MAX_ROWS || this.columns.reduce((sum, { array }) => sum + array.bytes, 0) >= MAX_BYTES
    );
  }

  /** Gives the ids that were free. */
  async insertNew(db: Database): Promise<Set<number>> {
    if (this.entries.length === 0) return new Set();
    await reserveIdsUpTo(db, Math.max(...this.entries.map(({ id }) => id)));
    const inserted = await db.prepared<{ id: number }>(
      `insert into docket.reports (id, company_number, company_name, regime, start_date, end_date, filing_date,
                                   filed_at, flags, imported_url, imported_cells, answers)
       select id, company_number, company_name, regime, start_date, end_date, filing_date,
              filing_date, array(select json_array_elements_text(flags)), imported_url, imported_cells, answers
       from ${GIVEN} given on conflict (id) do nothing returning id`,
      this.parameters(),
    );
    return new Set(inserted.map(({ id }) => id));
  }

  /** In the order of `entries`. */
  reports(db: Database): Promise<PublishedReport[]> {
    return db.prepared(`select ${PUBLISHED_COLUMNS} from ${GIVEN} r order by place`, this.parameters());
  }

  private parameters(): Buffer[] {
    return this.columns.map(({ array }) => array.build());
  }
}

/** The lock stops a filing from taking an id between the reading of the sequence and its setting. */
async function reserveIdsUpTo(db: Database, id: number): Promise<void> {
  await db.run(`
    lock docket.reports in share mode;
    select setval('docket.reports_id_seq', ${id}) from docket.reports_id_seq where last_value <= ${id}`);
}
