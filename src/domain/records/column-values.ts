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

const INTEGER_TYPE = /^(smallint|integer|bigint)(\[\])?$/;
const NUMBER = /(?<![\d.])(\d{1,30})(?:\.(\d{1,30}))?(?:e\+?(\d\d?))?(?![\d.e])/gi;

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
  if (source) return membersOf(source);
  return new Map(Object.entries(data).map(([column, value]) => [column, { text: JSON.stringify(value ?? null) }]));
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
  return { columns, texts: columns.map((column) => textFor(column, values.get(column.name)?.text)) };
}

export function textFor({ type }: Column, json?: string): string | null {
  const text = textOf(json);
  return text && INTEGER_TYPE.test(type) ? text.replace(NUMBER, asDigits) : text;
}

/** JSON may spell a whole number as 1.0 or 1e+16, which an integer column would refuse. */
function asDigits(number: string, whole: string, fraction = '', exponent = '0'): string {
  const [digits, places] = [fraction.replace(/0+$/, ''), Number(exponent)];
  return digits.length <= places ? whole + digits.padEnd(places, '0') : number;
}

/** A string stands for its contents, so a JSON column takes an object and a string of JSON text alike. */
function textOf(json = 'null'): string | null {
  if (json === 'null') return null;
  return json.startsWith('"') ? unquote(json) : json;
}

export function columnProblem(code: `${ProblemCode}`, column: string, complaint: string): Problem {
  return { code: ProblemCode[code], field: ['data', column], message: `${column} ${complaint}` };
}
