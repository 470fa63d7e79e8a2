import pg from 'pg';
import { eventually } from '../support/eventually.js';

const WAITERS = `from pg_locks where locktype = 'advisory' and objid = 42 and not granted
                 and database = (select oid from pg_database where datname = current_database())`;

/** Stops Docket at an exact step: a trigger holds the matching write until the test lets it go or makes it fail. */
export async function gateAt(docket, event, table, condition = 'true', each = 'row') {
  const client = new pg.Client(docket.env.DATABASE_URL);
  await client.connect();
  await client.query(`
    set lock_timeout = '10s';
    select pg_advisory_lock(42);
    create or replace function public.gate() returns trigger language plpgsql as
      'begin perform pg_advisory_xact_lock_shared(42); return new; end';
    create trigger gate before ${event} on docket.${table} for each ${each} when (${condition}) execute function public.gate()`);

  const open = async () => {
    await client.query('select pg_advisory_unlock(42)');
    await client.query(`drop trigger gate on docket.${table}`);
    await client.end();
  };
  return {
    reached: () =>
      eventually(async () => {
        if ((await client.query(`select ${WAITERS}`)).rowCount === 0) throw new Error('Nothing has reached the gate');
      }),
    open,
    async fail() {
      await client.query(`select pg_terminate_backend(pid, 5000) ${WAITERS}`);
      await open();
    },
  };
}

/** An export has counted the waiting letters, and is about to record which it takes. */
export const beforeScope = (docket) => gateAt(docket, 'update of mappings', 'export_jobs', 'true', 'statement');

/** The upload is complete, and the intent to rename it is being committed. */
export const beforeRename = (docket) =>
  gateAt(docket, 'update', 'export_files', 'old.renaming_from is null and new.renaming_from is not null');

/** The rename is done, and that is being committed. */
export const afterRename = (docket) => gateAt(docket, 'update', 'export_files', 'new.parts_sent > old.parts_sent');

/** Moves time on past every lease and back-off. */
export async function makeDue(docket) {
  for (const table of ['export_jobs', 'export_files']) {
    await docket.sql(`update docket.${table} set due_at = now() where due_at is not null`);
  }
}
