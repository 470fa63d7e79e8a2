import type { Sql } from './sql.js';

const BATCH_SIZE = 5000;

/** Repeats a bounded step, which says how many rows it took, until one falls short. Returns the total. */
export async function inBatches(
  step: (limit: number) => Promise<number>,
  signal?: AbortSignal,
  limit = BATCH_SIZE,
): Promise<number> {
  let total = 0;
  for (let taken = limit; taken >= limit && !signal?.aborted; total += taken) taken = await step(limit);
  return total;
}

/** Deletes rows whose time column is more than so many days ago. */
export function purgeOlderThan(
  sql: Sql,
  table: string,
  column: string,
  days: number,
  signal?: AbortSignal,
): Promise<number> {
  return inBatches(
    (limit) =>
      sql.run(
        `delete from ${table} where ctid = any(array(
           select ctid from ${table} where ${column} < now() - make_interval(days => $1) limit $2 for update skip locked))`,
        [days, limit],
      ),
    signal,
  );
}
