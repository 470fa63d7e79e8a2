import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Environment } from '../../src/config/environment.js';
import { readRecordsSettings } from '../../src/config/records.js';
import { startDocket } from '../support/docket.js';
import { temporaryFolder } from '../support/servers.js';
import { creates, serviceWith } from './service-folder.js';
import { GET, LICENCES } from './support.js';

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
  const { env } = await serviceWith(files);
  const { message } = await startDocket(env).catch((error) => error);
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
    // Whatever a command leaves open, it ends when its work is done.
    writeFileSync(join(root, 'example/seeds/99_lingers.js'), 'exports.seed = () => void setInterval(Date.now, 1000);');
    expect(await service('seed')).toContain('Ran 99_lingers.js');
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
