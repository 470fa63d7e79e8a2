import type { Sql } from '../../db/sql.js';
import type { Holding } from '../area.js';
import { referrersFirst, type Table } from './table.js';

const IS_THEIRS = 'lower(t.email::text) = $1';

const withEmail = (tables: Table[]): Table[] => referrersFirst(tables).filter(({ columns }) => columns.has('email'));

/** A record is a person's when its `email` column says so. Addresses inside the answers are not searched. */
export async function findHoldings(sql: Sql, tables: Table[], email: string): Promise<Holding[]> {
  const holdings: Holding[] = [];
  for (const { name, sqlName, unreferenced } of withEmail(tables)) {
    const { total, free } = await sql.one<{ total: number; free: number }>(
      `select count(*) as total, count(*) filter (where ${unreferenced}) as free from ${sqlName} t where ${IS_THEIRS}`,
      [email],
    );
    const kind = `Saved records in ${name}`;
    if (free > 0) holdings.push({ kind, count: free, keptBecause: null });
    if (total > free) holdings.push({ kind, count: total - free, keptBecause: 'Rows in another table refer to them' });
  }
  return holdings;
}

export async function eraseHoldings(sql: Sql, tables: Table[], email: string): Promise<void> {
  for (const { sqlName, unreferenced } of withEmail(tables)) {
    await sql.run(`delete from ${sqlName} t where ${IS_THEIRS} and ${unreferenced}`, [email]);
  }
}
