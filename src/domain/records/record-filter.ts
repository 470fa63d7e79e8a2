import { Refusal } from '../../support/errors.js';
import type { SubmissionFilter } from '../retention/rule.js';
import { UnknownColumn } from './column-values.js';
import { cast, submissionCondition, type Parameters } from './record-sql.js';
import { holdsTime, quote, SUBMITTED_AT, type Column, type Table } from './table.js';

type Maybe<Value> = Value | null;

export interface RecordFilter {
  where?: Maybe<{ column: string; value: string }>;
  state?: Maybe<SubmissionFilter>;
  /** Both ends are included. A time without an offset is in TIME_ZONE. */
  range?: Maybe<{ column: string; from?: Maybe<Date | string>; to?: Maybe<Date | string> }>;
  /** A column that must not be null. */
  withValue?: Maybe<string>;
}

export function lookupColumn(table: Table, name: string): Column {
  const column = table.columns.get(name);
  if (column && (column === table.key || table.lookups.includes(name))) return column;
  const choices = table.lookups.length > 0 ? `: choose ${table.lookups.join(' or ')}` : '';
  throw Refusal.because('INVALID', `That is not a look-up column of ${table.name}${choices}`, ['where', 'column']);
}

function configuredColumn(table: Table, name: string, field: string[]): Column {
  const column = table.columns.get(name);
  if (column && table.configures(name)) return column;
  throw new UnknownColumn(table, [{ column: name, field }]);
}

/** A condition on row `t`. Only configured columns are accepted, so a filter cannot reveal a hidden one. */
export function filterCondition(
  table: Table,
  { where, state, range, withValue }: RecordFilter,
  parameters: Parameters,
): string {
  const conditions = ['true'];
  if (where) {
    const column = lookupColumn(table, where.column);
    conditions.push(`t.${quote(column.name)} = ${cast(`${parameters.add(where.value)}::text`, column)}`);
  }
  if (state && state !== 'all') {
    configuredColumn(table, SUBMITTED_AT, ['state']);
    conditions.push(submissionCondition(state));
  }
  if (range) {
    const column = configuredColumn(table, range.column, ['range', 'column']);
    if (!holdsTime(column))
      throw Refusal.because('INVALID', `${column.name} is not a date or timestamp`, ['range', 'column']);
    const time = `t.${quote(column.name)}`;
    if (range.from) conditions.push(`${time} >= ${parameters.add(range.from)}::timestamptz`);
    // Postgres keeps microseconds, which callers never see.
    if (range.to) conditions.push(`${time} < ${parameters.add(range.to)}::timestamptz + interval '1 ms'`);
  }
  if (withValue) conditions.push(`t.${quote(configuredColumn(table, withValue, ['withValue']).name)} is not null`);
  return conditions.join(' and ');
}
