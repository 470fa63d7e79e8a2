import { createDatabaseOn, startOwnPostgres } from '../support/servers.js';

/** A Postgres that counts what each statement does, and a database on it. */
export async function startCountingPostgres(settings = {}) {
  const postgres = await startOwnPostgres({ shared_preload_libraries: 'pg_stat_statements', ...settings });
  return { close: postgres.close, url: await createDatabaseOn(postgres.url) };
}

/** The statements that the work sends to Docket's tables, and the blocks that they touch. The scheduler's are left out. */
export async function meter(docket, work) {
  await docket.sql('create extension if not exists pg_stat_statements; select pg_stat_statements_reset()');
  await work();
  const [usage] = await docket.sql(
    `select coalesce(sum(calls), 0)::int as statements, coalesce(sum(shared_blks_hit + shared_blks_read), 0)::int as blocks
     from pg_stat_statements where query ~ 'docket|saved_applications' and query !~ 'docket[.]schedules'`,
  );
  return usage;
}
