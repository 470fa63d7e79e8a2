import { CsvError, splitRecords, type Dialect } from './records.js';
import { inferDateOrder, type DateOrder } from './spellings.js';

export interface Layout {
  dialect: Dialect;
  headers: string[];
  /** Counted from 1, as in a spreadsheet. */
  headerRow: number;
  dateOrder: DateOrder | undefined;
}

interface Candidate {
  dialect: Dialect;
  row: number;
  cells: string[];
  width: number;
  missing: string[];
}

const SEPARATORS = [',', ';', '\t', '|'];
const ROWS_SEARCHED_FOR_HEADER = 30;

/** What two spellings of one column name share: `Company number`, `companyNumber`, `COMPANY_NUMBER`. */
export function headerKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%]/gu, '');
}

/** Finds the separator and the header in the opening of a file, by looking for the required columns. */
export function findLayout(opening: string, required: readonly string[]): Layout {
  if (!opening.trim()) throw new CsvError('The file is empty');
  const lineEnd = /\r\n?|\n/.exec(opening)?.[0] === '\r' ? '\r' : '\n';
  const text = opening + lineEnd;
  const [best] = SEPARATORS.flatMap((separator) =>
    candidates(text, { separator, lineEnd, padded: false }, required),
  ).sort((a, b) => a.missing.length - b.missing.length || b.width - a.width);
  const missing = best?.missing ?? required;
  if (!best || missing.length > 0) {
    const names = missing.slice(0, 5).map((name) => `"${name}"`);
    const more = missing.length > names.length ? ` and ${missing.length - names.length} more` : '';
    throw new CsvError(`The file needs a header row with the column ${names.join(', ')}${more}`);
  }

  const padded = best.cells.length > 1 && best.cells.slice(1).every((cell) => cell.startsWith(' '));
  const dialect = { ...best.dialect, padded };
  const { records } = splitRecords(text, dialect);
  const headers = (records[best.row - 1] ?? []).map((header) => header.trim());
  refuseRepeats(headers);
  return { dialect, headers, headerRow: best.row, dateOrder: inferDateOrder(records.slice(best.row).flat()) };
}

function candidates(text: string, dialect: Dialect, required: readonly string[]): Candidate[] {
  const wanted = required.map((name) => ({ name, key: headerKey(name) }));
  const { records } = splitRecords(text, dialect);
  return records.slice(0, ROWS_SEARCHED_FOR_HEADER).map((cells, index) => {
    const keys = new Set(cells.map(headerKey).filter(Boolean));
    const missing = wanted.filter(({ key }) => !keys.has(key)).map(({ name }) => name);
    return { dialect, row: index + 1, cells, width: keys.size, missing };
  });
}

function refuseRepeats(headers: string[]): void {
  const seen = new Set<string>();
  for (const header of headers) {
    const key = headerKey(header);
    if (key && seen.has(key)) throw new CsvError(`The header has the column "${header}" twice`);
    seen.add(key);
  }
}
