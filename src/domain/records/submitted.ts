import type { Sql } from '../../db/sql.js';
import { isUuid } from '../../support/ids.js';
import { quote, SUBMITTED_AT, type Column, type Table } from './table.js';

/** Those of the keys whose records have been submitted. One that could not be a key of this table matches nothing. */
export async function submittedKeys(sql: Sql, table: Table, keys: string[]): Promise<string[]> {
  if (!table.key || !table.columns.has(SUBMITTED_AT)) return [];
  const key = `t.${quote(table.key.name)}`;
  const [matches, usable] = keyCondition(key, table.key, keys);
  const rows = await sql.rows<{ key: string }>(
    `select ${key}::text as key from ${table.sqlName} t where ${matches} and t.${SUBMITTED_AT} is not null`,
    [usable],
  );
  return rows.map((row) => row.key);
}

/** In the column's own type, so that its index is used. */
function keyCondition(key: string, { type }: Column, keys: string[]): [condition: string, keys: string[]] {
  if (type === 'uuid') return [`${key} = any($1::uuid[])`, keys.filter(isUuid)];
  if (!['smallint', 'integer', 'bigint'].includes(type)) return [`${key}::text = any($1)`, keys];
  return [`${key} = any($1::bigint[])`, keys.filter((text) => /^\d{1,18}$/.test(text))];
}
