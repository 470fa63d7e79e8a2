import { findLayout, headerKey, type Layout } from './layout.js';
import { CsvError, streamRecords } from './records.js';
import type { DateOrder } from './spellings.js';

export interface CsvRow {
  /** Counted from 1, as in a spreadsheet: titles, the header and empty rows count. */
  number: number;
  /** As written, in the order of `headers`. */
  cells: string[];
  /** Set when the cells do not line up with the header, so none of them can be trusted. */
  problem?: string;
}

export interface CsvTable {
  /** As written, trimmed. A column with no name has an empty one. */
  headers: string[];
  /** How the file writes dates such as 01/02/2024, if its opening rows show it. */
  dateOrder: DateOrder | undefined;
  /** Where a column is, in any case or spacing; -1 if the file lacks it. */
  indexOf(name: string): number;
  /** The rows below the header, without the empty ones. Can be read once. */
  rows: AsyncIterable<CsvRow>;
}

const OPENING_CHARACTERS = 128 * 1024;

/**
 * Streams a UTF-8 table as people save it: any usual separator or line end, with titles above the header.
 * Opening it and reading its rows throw a CsvError when the file as a whole is at fault.
 */
export async function openCsv(
  source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  required: readonly string[],
): Promise<CsvTable> {
  const text = decode(source);
  let opening = '';
  while (opening.length < OPENING_CHARACTERS) {
    const next = await text.next();
    if (next.done) break;
    opening += next.value;
  }
  try {
    const layout = findLayout(opening.slice(0, OPENING_CHARACTERS), required);
    const keys = layout.headers.map(headerKey);
    return {
      headers: layout.headers,
      dateOrder: layout.dateOrder,
      indexOf: (name) => keys.indexOf(headerKey(name)),
      rows: readRows(prepend(opening, text), layout),
    };
  } catch (error) {
    await text.return();
    throw error;
  }
}

async function* decode(source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<string, void> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const read = (bytes?: Uint8Array): string => {
    try {
      // Fixed-width exports pad with NUL, which Postgres cannot store.
      return decoder.decode(bytes, { stream: bytes !== undefined }).replaceAll('\0', '');
    } catch {
      throw new CsvError('The file is not UTF-8 text. Save it as "CSV UTF-8" and try again');
    }
  };
  for await (const bytes of source) yield read(bytes);
  yield read();
}

async function* prepend(first: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield first;
  yield* rest;
}

async function* readRows(text: AsyncIterable<string>, layout: Layout): AsyncGenerator<CsvRow> {
  const width = layout.headers.findLastIndex(Boolean) + 1;
  let number = 0;
  for await (const records of streamRecords(text, layout.dialect)) {
    for (const cells of records) {
      if (++number <= layout.headerRow) continue;
      const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
      if (filled === 0) continue;
      if (cells.length >= width && filled <= layout.headers.length) yield { number, cells };
      else yield { number, cells, problem: `The header has ${width} cells, but the row has ${cells.length}` };
    }
  }
}
