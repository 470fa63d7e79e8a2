import type { Database } from '../../../db/database.js';
import { CsvError, headerKey, openCsv, unescapeFormula, type CsvRow } from '../../../support/csv/index.js';
import { attributeNameProblem, draftCase, type CaseDraft, type CaseField, type GivenValue } from './drafts.js';
import { DETAIL_FIELDS, fieldResembling, sourceNamed, type Source } from './fields.js';
import { lostZerosFinder, type LostZeros } from './lost-zeros.js';
import { compareCases, storeCases, type CaseChanges } from './store.js';

const BATCH_ROWS = 2000;
const BATCH_CHARACTERS = 4_000_000;
export const MAX_PROBLEMS_LISTED = 1000;

export interface RowProblem {
  /** As a spreadsheet numbers it. Null if the file as a whole is at fault. */
  row: number | null;
  column: string | null;
  message: string;
}

export interface ImportResult extends CaseChanges {
  dryRun: boolean;
  rows: number;
  refused: number;
  fields: string[];
  attributes: string[];
  warnings: string[];
  problems: RowProblem[];
}

export interface ImportOptions {
  dryRun: boolean;
  onProgress?: (soFar: ImportResult) => void;
}

interface Column {
  index: number;
  header: string;
  source: Source<CaseField>;
}

const TOTAL = /^((grand|sub)[ -]?)?totals?:?$/i;
const LOST_ZEROS = 'The plan has this with zeros in front, which a spreadsheet may have dropped. Put them back';
const FIELDS = ['reference', ...DETAIL_FIELDS] as const;

const nameOf = (source: Source<CaseField>): string => ('field' in source ? source.field : source.attribute);

/** Streams one file into a plan. Good rows are kept and bad ones named, so a corrected file can simply be run again. */
export class CaseImport {
  private readonly result: ImportResult;
  private readonly rowsByReference = new Map<string, number>();
  private headers: string[] = [];
  private columns: Column[] = [];
  private batch: CaseDraft[] = [];
  private batchCharacters = 0;
  private findLostZeros?: (drafts: CaseDraft[]) => Promise<LostZeros[]>;

  constructor(
    private readonly db: Database,
    private readonly planId: string,
    private readonly recordTables: readonly string[],
    private readonly options: ImportOptions,
  ) {
    const counts = { rows: 0, refused: 0, created: 0, updated: 0, unchanged: 0, ended: 0 };
    this.result = { ...counts, dryRun: options.dryRun, fields: [], attributes: [], warnings: [], problems: [] };
  }

  async run(source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<ImportResult> {
    try {
      const table = await openCsv(source, ['reference']);
      this.readHeaders(table.headers);
      for await (const row of table.rows) {
        this.readRow(row);
        if (this.batch.length >= BATCH_ROWS || this.batchCharacters >= BATCH_CHARACTERS) await this.flush();
      }
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      this.result.problems.unshift({ row: null, column: null, message: error.message });
    }
    await this.flush();
    return this.result;
  }

  private readHeaders(headers: string[]): void {
    this.headers = headers;
    const seen = new Map<string, string>();
    for (const [index, header] of headers.entries()) {
      if (!headerKey(header)) continue;
      const source = sourceNamed(header, FIELDS);
      const problem = 'attribute' in source && attributeNameProblem(source.attribute);
      if (problem) throw new CsvError(`Column ${index + 1}: ${problem}`);
      const identity = 'field' in source ? source.field : `attributes.${headerKey(source.attribute)}`;
      if (seen.has(identity)) throw new CsvError(`The columns "${seen.get(identity)}" and "${header}" mean the same`);
      seen.set(identity, header);
      this.columns.push({ index, header, source });
      this.result['field' in source ? 'fields' : 'attributes'].push(nameOf(source));
    }
    for (const { header, source } of this.columns) {
      const field = 'attribute' in source && fieldResembling(header);
      if (!field || seen.has(field)) continue;
      this.result.warnings.push(`"${header}" is only an attribute. If it is the case's ${field}, head it "${field}"`);
    }
  }

  private readRow({ number: row, cells, problem }: CsvRow): void {
    this.result.rows++;
    if (problem) return this.refuse([{ row, column: null, message: problem }]);
    const unnamed = cells.findIndex((cell, index) => !this.headers[index] && index > 0 && cell.trim());
    if (unnamed >= 0)
      return this.refuse([{ row, column: null, message: `Column ${unnamed + 1} has a value but no header` }]);

    const given = this.columns.map(({ index, source }): GivenValue => [source, unescapeFormula(cells[index] ?? '')]);
    const { draft, faults } = draftCase(given, this.recordTables);
    const earlier = this.rowsByReference.get(draft.reference);
    if (earlier) faults.push({ source: { field: 'reference' }, message: `Row ${earlier} has the same reference` });
    if (TOTAL.test(draft.reference)) {
      faults.push({ source: { field: 'reference' }, message: 'This is a row of totals, not a case. Delete it' });
    }
    if (faults.length > 0) {
      return this.refuse(faults.map(({ source, message }) => ({ row, column: this.headerOf(source), message })));
    }
    this.rowsByReference.set(draft.reference, row);
    this.batch.push(draft);
    this.batchCharacters += cells.reduce((length, cell) => length + cell.length, 0);
  }

  private headerOf(source: Source<CaseField>): string {
    return this.columns.find((column) => nameOf(column.source) === nameOf(source))?.header ?? nameOf(source);
  }

  private refuse(problems: RowProblem[]): void {
    this.result.refused++;
    this.result.problems.push(...problems.slice(0, Math.max(0, MAX_PROBLEMS_LISTED - this.result.problems.length)));
  }

  /** A file that has both 007 and 7 means two cases. */
  private async withoutLostZeros(drafts: CaseDraft[]): Promise<CaseDraft[]> {
    this.findLostZeros ??= await lostZerosFinder(this.db, this.planId);
    const spoilt = new Set<string>();
    for (const { reference, field, stored } of await this.findLostZeros(drafts)) {
      if (spoilt.has(reference) || (field === 'reference' && this.rowsByReference.has(stored))) continue;
      spoilt.add(reference);
      this.refuse([
        { row: this.rowsByReference.get(reference)!, column: this.headerOf({ field }), message: LOST_ZEROS },
      ]);
    }
    return drafts.filter(({ reference }) => !spoilt.has(reference));
  }

  private async flush(): Promise<void> {
    const { result, planId, options } = this;
    const batch = await this.withoutLostZeros(this.batch);
    this.batch = [];
    this.batchCharacters = 0;
    const changes = await this.db.transaction((tx) => (options.dryRun ? compareCases : storeCases)(tx, planId, batch));
    for (const change of ['created', 'updated', 'unchanged', 'ended'] as const) result[change] += changes[change];
    options.onProgress?.(result);
  }
}
