import type { SubmissionFilter } from '../retention/rule.js';
import { type Column, quote, SUBMITTED_AT, type Table, UPDATED_AT } from './table.js';

// A statement that serves many callers takes one text array for each input, and numbers its answers by caller.
// Every statement here returns: caller, version, position, then the table's columns.

/** A shared write gives up on a locked row this soon, and that row's caller then waits alone. */
const SHARED_LOCK_WAIT = `(select set_config('lock_timeout', '20ms', true)) is not null`;

export type Sharing = 'shared' | 'alone';

/** Collects a statement's values while its text is put together. */
export class Parameters {
  readonly values: unknown[] = [];

  add(value: unknown): string {
    return `$${this.values.push(value)}`;
  }
}

/** Takes the value to match, and the most rows to return for it. */
export function findSql(table: Table, column: Column): string {
  return `
    select found.* from ${inputs(2)}, lateral (
      select ${output(table, 'input.caller')} from ${table.sqlName} t
      where t.${quote(column.name)} = ${cast('input.v0', column)}
      order by ${order(table)} limit input.v1::int
    ) found`;
}

/** Takes an unused input, so that a row may be all defaults, then the columns. Rows return in the order given. */
export function insertSql(table: Table, columns: Column[], sharing: Sharing): string {
  const names = columns.length > 0 ? `(${columns.map(({ name }) => quote(name)).join(', ')})` : '';
  return `
    insert into ${table.sqlName} as t ${names}
    select ${columns.map((column, index) => cast(`input.v${index + 1}`, column)).join(', ')}
    from ${inputs(columns.length + 1)} where ${lockWait(sharing)} order by input.caller
    returning ${output(table)}`;
}

/** Takes the key, the expected version or null, then the columns. */
export function updateSql(table: Table, key: Column, columns: Column[], sharing: Sharing): string {
  const changes = columns.map((column, index) => `${quote(column.name)} = ${cast(`input.v${index + 2}`, column)}`);
  if (table.columns.has(UPDATED_AT)) changes.push(`${UPDATED_AT} = now()`);
  if (changes.length === 0) changes.push(`${quote(key.name)} = t.${quote(key.name)}`);
  return `
    update ${table.sqlName} t set ${changes.join(', ')} from ${inputs(columns.length + 2)}
    where t.${quote(key.name)} = ${cast('input.v0', key)}
      and (input.v1 is null or input.v1 = t.xmin::text) and ${lockWait(sharing)}
    returning ${output(table, 'input.caller')}`;
}

/** Takes the key, and returns only the caller. */
export function deleteSql(table: Table, key: Column, sharing: Sharing): string {
  return `
    delete from ${table.sqlName} t using ${inputs(1)}
    where t.${quote(key.name)} = ${cast('input.v0', key)} and ${lockWait(sharing)}
    returning input.caller`;
}

export function pageSql(table: Table, condition: string, limit: number, caller?: string): string {
  return `select ${output(table, caller)} from ${table.sqlName} t where ${condition} order by ${order(table)} limit ${limit}`;
}

/** A page that also ends once its rows pass so many stored bytes. Measuring a value does not fetch it. */
export function chunkSql(table: Table, condition: string, limit: number, maxBytes: number): string {
  const sizes = table.columnsToRead.map(({ name }) => `coalesce(pg_column_size(t.${quote(name)}), 0)`);
  const bytesBefore = `sum(${[0, ...sizes].join(' + ')})
    over (order by ${order(table)} rows between unbounded preceding and 1 preceding) as "bytes before"`;
  return `select * from (${pageSql(table, condition, limit, bytesBefore)}) page where coalesce("bytes before", 0) < ${maxBytes}`;
}

export function afterCondition(table: Table, position: string[], parameters: Parameters): string {
  const values = orderColumns(table).map((_column, index) => parameters.add(position[index]));
  return `(${order(table)}) > (${values.join(', ')})`;
}

export function submissionCondition(filter: SubmissionFilter): string {
  return { all: 'true', submitted: `t.${SUBMITTED_AT} is not null`, unsubmitted: `t.${SUBMITTED_AT} is null` }[filter];
}

export function cast(text: string, { type }: Column): string {
  // A direct cast would drop the offset, so a time that Docket returned would move when it was saved again.
  if (type === 'timestamp without time zone') return `${text}::timestamptz::timestamp`;
  return type.endsWith('[]')
    ? `case when ${text} is not null then array(select json_array_elements_text(${text}::json))::${type} end`
    : `${text}::${type}`;
}

/** The sub-selects hide each array's length from the planner, which would otherwise plan every small batch anew. */
function inputs(count: number): string {
  const indexes = [...Array(count).keys()];
  const arrays = indexes.map((index) => `(select $${index + 1}::text[])`);
  return `unnest(${arrays.join(', ')}) with ordinality input(${indexes.map((index) => `v${index}`).join(', ')}, caller)`;
}

function output(table: Table, caller = 'null'): string {
  const columns = table.returnsAll ? ['t.*'] : table.columnsToRead.map(({ name }) => `t.${quote(name)}`);
  const position = table.key
    ? 'null'
    : `to_json(array[${orderColumns(table)
        .map((name) => `${name}::text`)
        .join(', ')}])`;
  return [caller, 't.xmin', position, ...columns].join(', ');
}

function order(table: Table): string {
  return orderColumns(table).join(', ');
}

function orderColumns({ structure: { primaryKey } }: Table): string[] {
  return primaryKey.length > 0 ? primaryKey.map((name) => `t.${quote(name)}`) : ['t.ctid'];
}

function lockWait(sharing: Sharing): string {
  return sharing === 'shared' ? SHARED_LOCK_WAIT : 'true';
}
