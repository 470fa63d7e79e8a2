import type { Sql } from '../db/sql.js';
import type { Concern } from './area.js';

/** By kind of concern: a statement that gives a count and the oldest time, and the wording for one and for many. */
export type ConcernQueries = Record<string, [statement: string, one: string, many: string]>;

/** Runs the statements as one, and words those that count anything. */
export async function countConcerns(sql: Sql, queries: ConcernQueries, values?: unknown[]): Promise<Concern[]> {
  const statements = Object.entries(queries).map(
    ([kind, [statement]]) => `select '${kind}' as kind, * from (${statement}) found(count, since) where count > 0`,
  );
  const rows = await sql.rows<Omit<Concern, 'summary'>>(statements.join(' union all '), values);
  return rows.map((row) => {
    const [, one, many] = queries[row.kind]!;
    return { ...row, summary: `${row.count.toLocaleString('en-GB')} ${row.count === 1 ? one : many}` };
  });
}
