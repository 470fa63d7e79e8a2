import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { ADMIN_KEY, startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { freePort } from '../support/servers.js';

export const LICENCES = {
  SERVICES_DIR: fileURLToPath(new URL('services', import.meta.url)),
  SERVICE_NAME: 'licences',
  BANK_HOLIDAYS_URL: 'http://127.0.0.1:9/bank-holidays.json',
};

const RECORD = 'record { key data version submitted expiresAt } userErrors { code field message }';
export const GET =
  'query ($table: String!, $key: ID!) { record(table: $table, key: $key) { key data version expiresAt } }';
export const CREATE = `mutation ($table: String!, $data: JSON!) { recordCreate(table: $table, data: $data) { ${RECORD} } }`;
export const UPDATE = `mutation ($table: String!, $key: ID!, $data: JSON!, $version: String) {
  recordUpdate(table: $table, key: $key, data: $data, version: $version) { ${RECORD} } }`;
export const DELETE = `mutation ($table: String!, $key: ID!) {
  recordDelete(table: $table, key: $key) { deleted userErrors { code field message } } }`;

/** Docket serving the test service, with `rest` to call its REST port. A string body is sent as it is. */
export async function startRecords(env = {}, args = []) {
  const docket = await startDocket({ ...LICENCES, RECORDS_PORT: String(await freePort()), ...env }, args);
  const rest = async (method, path, body = undefined, headers = { authorization: `Bearer ${ADMIN_KEY}` }) => {
    const response = await fetch(`http://127.0.0.1:${docket.env.RECORDS_PORT}${path}`, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const [text, type] = [await response.text(), response.headers.get('content-type')];
    return {
      status: response.status,
      type,
      text,
      headers: response.headers,
      json: type?.includes('json') ? JSON.parse(text) : undefined,
    };
  };
  return Object.assign(docket, { rest });
}

/** Runs the statement in a transaction that stays open until the returned function is called. */
export async function holdOpen(docket, statement, values = []) {
  const client = new pg.Client(docket.env.DATABASE_URL);
  await client.connect();
  await client.query('begin');
  await client.query(statement, values);
  return async () => {
    await client.query('commit');
    await client.end();
  };
}

export function someoneWaitsForALock(docket) {
  return eventually(async () => {
    const waiting = await docket.sql(
      `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
    );
    if (waiting.length === 0) throw new Error('Nobody is waiting for a lock');
  });
}
