import { afterEach, describe, expect, test } from '@jest/globals';
import { readSettings } from '../../src/config/index.js';
import { Pool } from '../../src/db/pool.js';
import { ServiceMigrations } from '../../src/domain/records/service-migrations.js';
import { createLog } from '../../src/support/log.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { creates, serviceWith } from './service-folder.js';
import { holdOpen } from './support.js';

const toClose = [];
afterEach(async () => {
  for (const close of toClose.splice(0).reverse()) await close();
});

async function migrationsOf(files) {
  const service = await serviceWith(files);
  const { DATABASE_URL } = service.env;
  const pool = new Pool(
    readSettings({ DATABASE_URL, REDIS_URL: 'redis://127.0.0.1:9' }, 'deployed'),
    createLog('silent'),
  );
  toClose.push(() => pool.close());
  const history = () => service.sql('select name, batch from knex_migrations order by id');
  return { ...service, scripts: new ServiceMigrations(service.folder, pool), history };
}

describe('migrations', () => {
  const three = {
    'migrations/01_a.js': creates('a'),
    'migrations/02_b.js': creates('b'),
    'migrations/03_c.js': creates('c'),
  };

  test('run in batches, stop at LATEST_MIGRATION and roll back', async () => {
    const { scripts, history } = await migrationsOf(three);
    await expect(scripts.migrate('04')).rejects.toThrow('LATEST_MIGRATION is 04');
    expect(await scripts.migrate('01_a')).toEqual(['01_a.js']);
    expect(await scripts.migrate('01_a')).toEqual([]);
    await scripts.migrate();
    expect((await history()).map(({ batch }) => batch)).toEqual([1, 2, 2]);
    expect(await scripts.rollback()).toEqual(['03_c.js', '02_b.js']);
    expect(await history()).toEqual([{ name: '01_a.js', batch: 1 }]);
  });

  test('carry on from an existing history, even one that names a missing file', async () => {
    const { scripts, sql, history } = await migrationsOf(three);
    await sql(`create table knex_migrations (id serial primary key, name varchar(255), batch int, migration_time timestamptz);
      insert into knex_migrations (name, batch) values ('00_gone.js', 1), ('01_a.js', 4)`);
    expect(await scripts.migrate()).toEqual(['02_b.js', '03_c.js']);
    expect((await history()).at(-1)).toEqual({ name: '03_c.js', batch: 5 });
  });

  test('run once when replicas start together', async () => {
    const { scripts } = await migrationsOf(three);
    expect((await Promise.all([1, 2, 3].map(() => scripts.migrate()))).flat()).toHaveLength(3);
  });

  test('a failing one is named and undone, and earlier ones stay', async () => {
    const failing = `exports.up = async (knex) => { await knex.raw('create table b ()'); await knex.raw("alter role absent password 'hunter2'"); };`;
    const { scripts, sql, history } = await migrationsOf({ ...three, 'migrations/02_b.js': failing });
    const { message } = await scripts.migrate().catch((error) => error);
    expect(message).toMatch(/02_b\.js failed.*does not exist/);
    expect(message).not.toContain('hunter2');
    expect([await history(), await sql(`select to_regclass('b') as b`)]).toEqual([
      [{ name: '01_a.js', batch: 1 }],
      [{ b: null }],
    ]);
  });

  test('an unset role password fails by name', async () => {
    const role =
      "exports.up = (knex) => knex.raw(`create user unset_password with password '${process.env.GRAFANA_USER_PASS}'`);";
    const { scripts, sql } = await migrationsOf({ 'migrations/01_role.js': role });
    await expect(scripts.migrate()).rejects.toThrow('Set GRAFANA_USER_PASS');
    expect(await sql(`select from pg_roles where rolname = 'unset_password'`)).toEqual([]);
  });

  test('seeds run in name order, every time', async () => {
    const seed = (id) =>
      `exports.seed = async (knex) => { await knex('a').del(); await knex('a').insert({ id: ${id} }); };`;
    const { scripts, sql } = await migrationsOf({
      ...three,
      'seeds/02_with space.js': seed(2),
      'seeds/01_first.js': seed(1),
    });
    await scripts.migrate();
    await scripts.seed();
    expect(await scripts.seed()).toEqual(['01_first.js', '02_with space.js']);
    expect(await sql('select id from a')).toEqual([{ id: 2 }]);
  });
});

describe('an instance that is part-way through a migration', () => {
  const GATE = 'select pg_advisory_xact_lock(1)';
  const LOCKS = `pg_locks where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`;

  /** The migration runs its statement once `open` is called. */
  async function gated(statement, transaction = true) {
    const service = await migrationsOf({
      'db_tables_config.json': '[{ "tableName": "forms", "selectableProps": ["*"] }]',
      'migrations/01_gated.js': `exports.config = { transaction: ${transaction} };
        exports.up = async (knex) => { await knex.raw('${GATE}'); await knex.raw('${statement}'); };`,
    });
    await service.sql('create table forms (id serial primary key, email text)');
    const waiting = (count) =>
      eventually(async () => expect(await service.sql(`select from ${LOCKS} and not granted`)).toHaveLength(count));
    return { ...service, open: await holdOpen(service, GATE), waiting };
  }

  test('builds an index concurrently while another waits for its turn', async () => {
    const { scripts, open, waiting } = await gated('create index concurrently on forms (email)', false);
    const first = scripts.migrate();
    await waiting(1);
    const second = scripts.migrate();
    await waiting(2);
    await open();
    expect(await Promise.all([first, second])).toEqual([['01_gated.js'], []]);
  });

  test('commits nothing once it has lost its turn', async () => {
    const { scripts, sql, open, waiting } = await gated('insert into forms default values');
    const first = scripts.migrate().catch((error) => error);
    await waiting(1);
    await sql(`select pg_terminate_backend(pid, 60000) from ${LOCKS} and granted and objid <> 1`);
    const second = scripts.migrate();
    await waiting(2);
    await open();
    expect([(await first).message, await second]).toEqual([
      expect.stringContaining('01_gated.js failed'),
      ['01_gated.js'],
    ]);
    expect(await sql('select from forms')).toHaveLength(1);
  });

  test('exits if its connections go silent, and the next one starts', async () => {
    const { env, sql, open, waiting } = await gated('insert into forms default values');
    const link = await FaultProxy.start(env.DATABASE_URL);
    toClose.push(() => link.close());
    const cutOff = startDocket({ ...env, DATABASE_URL: link.url }).catch((error) => error);
    await waiting(1);
    link.abandon();
    await open();
    const next = await startDocket(env);
    toClose.push(() => next.stop());
    expect((await cutOff).message).toContain('01_gated.js failed');
    expect(await sql('select from forms')).toHaveLength(1);
  });
});
