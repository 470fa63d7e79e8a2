import { hash } from 'node:crypto';
import type { Sql } from '../../db/sql.js';
import { quote, type Table } from './table.js';

/** Builds an index without blocking writes, replacing what an interrupted attempt left behind. Returns its name. */
export async function createIndex(sql: Sql, table: Table, column: string): Promise<string> {
  // Postgres cuts names at 63 bytes, so two long ones could otherwise collide.
  const name = `docket_${hash('sha1', `${table.name}.${column}`).slice(0, 8)}_${column}`;
  const schema = await sql.one<{ name: string }>(
    'select relnamespace::regnamespace::text as name from pg_class where oid = $1::regclass',
    [table.sqlName],
  );
  await sql.run(`drop index concurrently if exists ${schema.name}.${quote(name)}`);
  await sql.run(`create index concurrently ${quote(name)} on ${table.sqlName} (${quote(column)})`);
  return name;
}
