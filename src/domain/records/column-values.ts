import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import { membersOf, unquote, type JsonText } from '../../support/json-text.js';
import type { Column, Table } from './table.js';

/** What a caller wants written: each column's name, with its value as JSON text. */
export type ColumnValues = ReadonlyMap<string, Pick<JsonText, 'text'>>;

/** The same, checked against a table, in its column order, and spelt as Postgres reads it. */
export interface Change {
  columns: Column[];
  texts: (string | null)[];
}

/** Its cause may be a column added since the table was last looked at. */
export class UnknownColumn extends Refusal {
  constructor(table: Table, named: { column: string; field: string[] }[]) {
    const message = (column: string): string => `${table.name} has no usable column called ${column.slice(0, 100)}`;
    super(
      named.slice(0, 20).map(({ column, field }) => ({ code: ProblemCode.INVALID, field, message: message(column) })),
    );
  }
}

/** Given the text that the data was parsed from, each value keeps its spelling, so that no number is rounded. */
export function valuesOf(data: unknown, source?: JsonText): ColumnValues {
  if (typeof data !== 'object' || data === null || Array.isArray(data)) {
    throw Refusal.because('INVALID', 'A record must be an object of column values', ['data']);
  }
  const spellings = source && membersOf(source);
  const values = new Map<string, Pick<JsonText, 'text'>>();
  for (const [column, value] of Object.entries(data)) {
    // An integer column does not take 1.0.
    const spelling = Number.isSafeInteger(value) ? undefined : spellings?.get(column);
    values.set(column, spelling ?? { text: JSON.stringify(value ?? null) });
  }
  return values;
}

export function refuseUnknownColumns(table: Table, names: string[]): void {
  const unknown = names.filter((column) => !table.columns.has(column));
  if (unknown.length > 0)
    throw new UnknownColumn(
      table,
      unknown.map((column) => ({ column, field: ['data', column] })),
    );
}

export function toChange(table: Table, values: ColumnValues, ignored: (string | undefined)[] = []): Change {
  const named = table.structure.columns.filter(({ name }) => values.has(name));
  if (named.length < values.size) refuseUnknownColumns(table, [...values.keys()]);
  const columns = named.filter(({ name }) => !ignored.includes(name));
  return { columns, texts: columns.map(({ name }) => textOf(values.get(name)?.text)) };
}

/** A string stands for its contents, so a JSON column takes an object and a string of JSON text alike. */
export function textOf(json = 'null'): string | null {
  if (json === 'null') return null;
  return json.startsWith('"') ? unquote(json) : json;
}

export function columnProblem(code: `${ProblemCode}`, column: string, complaint: string): Problem {
  return { code: ProblemCode[code], field: ['data', column], message: `${column} ${complaint}` };
}
