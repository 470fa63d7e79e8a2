import { expect, test } from '@jest/globals';
import pg from 'pg';
import { readSettings } from '../../src/config/index.js';
import { Database } from '../../src/db/database.js';
import { Pool } from '../../src/db/pool.js';
import { createLog } from '../../src/support/log.js';
import { createDatabase } from '../support/servers.js';

const REDIS_URL = 'redis://127.0.0.1';

test('every bad variable is named at once, and no value is repeated', () => {
  const variables = {
    DB_HOST: 'db',
    DB_PASS: 'hunter2',
    PORT: 'eighty',
    TIME_ZONE: 'London',
    CORS_ORIGINS: '*',
    AMQP_URL: 'hunter2',
    DATABASE_POOL_SIZE: '1',
  };
  const read = () => readSettings(variables, 'deployed');
  for (const name of ['DB_USER', 'DB_NAME', 'REDIS_URL', 'PORT', 'TIME_ZONE', 'CORS_ORIGINS', 'AMQP_URL', 'POOL_SIZE'])
    expect(read).toThrow(name);
  expect(read).not.toThrow('hunter2');
});

test.each([
  { DATABASE_URL: 'postgres://docket:p%40ss%20w%2Frd@db:5433/forms' },
  {
    JDBC_DATABASE_URL: 'jdbc:postgresql://db:5433/forms',
    JDBC_DATABASE_USER: 'docket',
    JDBC_DATABASE_PASSWORD: 'p@ss w/rd',
  },
  { DB_HOST: 'db', PGPORT: '5433', DB_USER: 'docket', DB_PASS: 'p@ss w/rd', DB_NAME: 'forms' },
])('%j names the same database', (variables) => {
  const { host, port, user, password, database } = new pg.Client(
    readSettings({ ...variables, REDIS_URL }, 'deployed').databaseUrl,
  );
  expect([host, port, user, password, database]).toEqual(['db', 5433, 'docket', 'p@ss w/rd', 'forms']);
});

test.each([
  'options=-c%20TimeZone%3DAsia%2FTokyo+-c+work_mem%3D7MB',
  'sslmode=disable&options=-c work_mem=7MB&application_name=docket',
])("a URL's %s applies beside Docket's own settings, whose time zone holds", async (query) => {
  const url = await createDatabase();
  const DATABASE_URL = `${url}${url.includes('?') ? '&' : '?'}${query}`;
  const settings = readSettings({ DATABASE_URL, REDIS_URL, TIME_ZONE: 'America/Lima' }, 'deployed');
  const db = await Database.open(settings, createLog('silent'));
  const show = `select array[current_setting('TimeZone'), current_setting('jit'), current_setting('work_mem')] as shown`;
  try {
    for (const rows of [await db.rows(show), await db.entities.execute(show)])
      expect(rows).toEqual([{ shown: ['America/Lima', 'off', '7MB'] }]);
  } finally {
    await db.close();
  }
});

test("a URL's timeouts apply only where Docket has none of its own", async () => {
  const url = await createDatabase();
  const DATABASE_URL = `${url}${url.includes('?') ? '&' : '?'}statement_timeout=60000&idle_in_transaction_session_timeout=0`;
  const [settings, log] = [readSettings({ DATABASE_URL, REDIS_URL }, 'deployed'), createLog('silent')];
  const show = `select current_setting('statement_timeout') || ' ' || current_setting('idle_in_transaction_session_timeout') as shown`;
  const shown = async (pool) => (await pool.one(show).finally(() => pool.close())).shown;
  expect(await shown(new Pool(settings, log))).toBe('1min 30s');
  expect(await shown(new Pool(settings, log, { statement_timeout: 7000 }))).toBe('7s 30s');
});

test('there is no default admin key, and production refuses a short one', () => {
  const variables = { DATABASE_URL: 'postgres://db/forms', REDIS_URL, NODE_ENV: 'production' };
  expect(readSettings(variables, 'deployed').access.adminKey).toBeUndefined();
  expect(() => readSettings({ ...variables, DOCKET_ADMIN_KEY: 'admin' }, 'deployed')).toThrow('at least 20');
});
