import Papa from 'papaparse';

/** The file as a whole cannot be read. The message names the cause, for the person who made the file. */
export class CsvError extends Error {}

export interface Dialect {
  separator: string;
  /** A line feed also stands for CR LF, so a file may mix the two. */
  lineEnd: '\n' | '\r';
  /** Spaces that open a cell are padding, not part of its text. */
  padded: boolean;
}

interface Split {
  records: string[][];
  /** The last record so far, which more text may continue. */
  rest: string;
  /** The records stop short at one with a stray quotation mark, since what follows it cannot be told apart. */
  broken: boolean;
}

const MAX_RECORD_CHARACTERS = 1024 * 1024;

/** The records that end within this text. */
export function splitRecords(text: string, { separator, lineEnd, padded }: Dialect): Split {
  const input = padded ? text.replace(new RegExp(`(?<=^|[${separator}\r\n]) *((?:"[^"]*"?)*)`, 'g'), '$1') : text;
  const parser = new Papa.Parser({ delimiter: separator, newline: lineEnd });
  const { data, errors, meta } = parser.parse(input, 0, true) as Papa.ParseResult<string[]>;
  const records = data.slice(0, errors[0]?.row);
  for (const cells of records) if (cells.at(-1)?.endsWith('\r')) cells.push(cells.pop()?.slice(0, -1) ?? '');
  return { records, rest: input.slice(meta.cursor), broken: records.length < data.length };
}

/** Every record of a stream, empty ones included, in batches. */
export async function* streamRecords(chunks: AsyncIterable<string>, dialect: Dialect): AsyncGenerator<string[][]> {
  let count = 0;
  let pending = '';
  const fault = (cause: string): CsvError => new CsvError(`Row ${count + 1} ${cause}`);
  function* take(chunk: string): Generator<string[][]> {
    const { records, rest, broken } = splitRecords(pending + chunk, dialect);
    yield records;
    count += records.length;
    pending = rest;
    if (broken) throw fault('has a stray quotation mark. Inside a quoted cell, write each one twice');
    if (rest.length > MAX_RECORD_CHARACTERS)
      throw fault('is longer than 1 MB. Check it for an unclosed quotation mark');
  }
  for await (const chunk of chunks) yield* take(chunk);
  yield* take(dialect.lineEnd);
  if (pending) throw fault('opens a quotation mark that is never closed');
}
