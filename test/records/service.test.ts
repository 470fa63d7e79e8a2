import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { Environment } from '../../src/config/environment.js';
import { readRecordsSettings } from '../../src/config/records.js';
import { ServiceMigrations } from '../../src/domain/records/service-migrations.js';
import { startDocket } from '../support/docket.js';
import { createDatabase, temporaryFolder } from '../support/servers.js';
import { GET, LICENCES } from './support.js';

const creates = (table) => `exports.up = (knex) => knex.schema.createTable('${table}', (t) => t.increments());
  module.exports.down = (knex) => knex.schema.dropTable('${table}');`;

/** A service folder inside an ES-module package. */
async function serviceWith(files) {
  const root = await temporaryFolder('services');
  for (const [name, text] of Object.entries({ '../package.json': '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(root, 'forms', name)), { recursive: true });
    writeFileSync(join(root, 'forms', name), text);
  }
  const connectionString = await createDatabase();
  const sql = async (text) => {
    const client = new pg.Client(connectionString);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };
  const scripts = new ServiceMigrations(join(root, 'forms'), { connectionString });
  return {
    root,
    connectionString,
    scripts,
    sql,
    history: () => sql('select name, batch from knex_migrations order by id'),
  };
}

describe('migrations', () => {
  const three = {
    'migrations/01_a.js': creates('a'),
    'migrations/02_b.js': creates('b'),
    'migrations/03_c.js': creates('c'),
  };

  test('run in batches, stop at LATEST_MIGRATION and roll back', async () => {
    const { scripts, history } = await serviceWith(three);
    await expect(scripts.migrate('04')).rejects.toThrow('LATEST_MIGRATION is 04');
    expect(await scripts.migrate('01_a')).toEqual(['01_a.js']);
    expect(await scripts.migrate('01_a')).toEqual([]);
    await scripts.migrate();
    expect((await history()).map(({ batch }) => batch)).toEqual([1, 2, 2]);
    expect(await scripts.rollback()).toEqual(['03_c.js', '02_b.js']);
    expect(await history()).toEqual([{ name: '01_a.js', batch: 1 }]);
  });

  test('carry on from an existing history, even one that names a missing file', async () => {
    const { scripts, sql, history } = await serviceWith(three);
    await sql(`create table knex_migrations (id serial primary key, name varchar(255), batch int, migration_time timestamptz);
      insert into knex_migrations (name, batch) values ('00_gone.js', 1), ('01_a.js', 4)`);
    expect(await scripts.migrate()).toEqual(['02_b.js', '03_c.js']);
    expect((await history()).at(-1)).toEqual({ name: '03_c.js', batch: 5 });
  });

  test('run once when replicas start together', async () => {
    const { scripts } = await serviceWith(three);
    expect((await Promise.all([1, 2, 3].map(() => scripts.migrate()))).flat()).toHaveLength(3);
  });

  test('a failing one is named and undone, and earlier ones stay', async () => {
    const failing = `exports.up = async (knex) => { await knex.raw('create table b ()'); await knex.raw("alter role absent password 'hunter2'"); };`;
    const { scripts, sql, history } = await serviceWith({ ...three, 'migrations/02_b.js': failing });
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
    const { scripts, sql } = await serviceWith({ 'migrations/01_role.js': role });
    await expect(scripts.migrate()).rejects.toThrow('Set GRAFANA_USER_PASS');
    expect(await sql(`select from pg_roles where rolname = 'unset_password'`)).toEqual([]);
  });

  test('seeds run in name order, every time', async () => {
    const seed = (id) =>
      `exports.seed = async (knex) => { await knex('a').del(); await knex('a').insert({ id: ${id} }); };`;
    const { scripts, sql } = await serviceWith({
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

test('a configuration that does not fit the database stops the start, naming everything wrong', async () => {
  const config = [
    {
      tableName: 'a',
      selectableProps: ['colour'],
      additionalGetResources: ['email'],
      dataRetentionInDays: '5',
      dataRetentionFilter: 'submitted',
    },
    { tableName: 'b', selectableProps: ['*'], dataRetentionInDays: '5', dataRetentionDateType: 'id' },
    { tableName: 'api_keys', selectableProps: ['*'] },
  ];
  const files = {
    'migrations/01_a.js': creates('a'),
    'migrations/02_b.js': creates('b'),
    'db_tables_config.json': JSON.stringify(config),
  };
  const { root, connectionString } = await serviceWith(files);
  const { message } = await startDocket({
    SERVICES_DIR: root,
    SERVICE_NAME: 'forms',
    DATABASE_URL: connectionString,
  }).catch((error) => error);
  const faults = [
    'a, selectableProps',
    'a, additionalGetResources',
    'a, dataRetentionDateType',
    'a, dataRetentionFilter',
    'b, dataRetentionDateType',
  ];
  for (const fault of [...faults, 'api_keys, tableName'])
    expect(message).toContain(`db_tables_config.json: table ${fault}: `);
});

test.each([
  [{ CLIENT: 'mysql' }, 'CLIENT'],
  [{ RECORDS_PORT: '3001' }, 'SERVICE_NAME is required'],
  [{ SERVICE_NAME: 'forms', HTTPS_PORT: '3443', TLS_KEY_FILE: '/absent/tls.key' }, 'TLS_KEY_FILE'],
])('the settings %j are refused', (variables, problem) => {
  const env = new Environment(variables, 'deployed');
  readRecordsSettings(env);
  expect(() => env.finish()).toThrow(problem);
});

test.each([
  [{}, 1000],
  [{ MAX_PAYLOAD_SIZE: '30mb' }, 10_000],
])('with %j, a statement has %d ms', (variables, milliseconds) => {
  expect(readRecordsSettings(new Environment(variables, 'deployed')).queryTimeoutMs).toBe(milliseconds);
});

test('the commands make, migrate, roll back, seed and index the example', async () => {
  const root = await temporaryFolder('services');
  cpSync('services/example', join(root, 'example'), { recursive: true });
  const docket = await startDocket({ ...LICENCES, SERVICES_DIR: root, SERVICE_NAME: 'example' }, ['--role', 'api']);
  const service = async (...args) => (await docket.cli(['service', ...args])).stdout;
  try {
    expect(await service('make', 'add_notes')).toMatch(/\d{14}_add_notes\.js/);
    const made = readdirSync(join(root, 'example/migrations')).find((name) => name.includes('add_notes'));
    expect(await service('migrate')).toBe(`Applied ${made}\n`);
    expect(await service('rollback')).toBe(`Undid ${made}\n`);
    await service('seed');
    expect((await docket.query(GET, { table: 'recruiters', key: 1 })).record.data.email).toBe(
      'hiring@northgate-care.example',
    );

    const missing = async () =>
      (await docket.query('{ concerns { kind summary } }')).concerns.filter(({ kind }) => kind === 'MISSING_INDEXES');
    await docket.sql('drop index saved_applications_email_index, saved_applications_created_at_index');
    expect((await missing())[0].summary).toContain('saved_applications.email, saved_applications.created_at');
    expect(await service('indexes', '--create')).toBe(
      'Indexed saved_applications.email\nIndexed saved_applications.created_at\n',
    );
    expect(await missing()).toEqual([]);
    // No later command applied the rolled-back migration again.
    expect(await docket.sql('select from knex_migrations where name = $1', [made])).toEqual([]);
  } finally {
    await docket.stop();
  }
});
