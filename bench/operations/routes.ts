import { randomBytes, randomUUID } from 'node:crypto';
import { findIds } from '../../test/operations/every-field.js';
import { signIn } from '../../test/reports/support.js';
import type { Client } from '../../test/support/client.js';
import type { TestDocket } from '../../test/support/docket.js';
import type { Operation } from './operation.js';

const RECORD_BYTES = { '2 KB': 2000, '1 MB': 1_000_000 };
const PAUSE_DELETION = `update docket.schedules set paused = $1 where name = 'retention-delete'`;
const YEAR = 'start-day=1&start-month=1&start-year=2025&end-day=31&end-month=12&end-year=2025';

async function call(client: Client, url: string, method = 'GET', json?: object, token?: string): Promise<string> {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await client.fetch(url, { method, ...(json && { body: JSON.stringify(json), headers }) });
  const text = await response.text();
  if (response.status >= 400) throw new Error(`${response.status}: ${text}`);
  return text;
}

/** The filing site, downloads, webhooks and probes. */
export async function* pages(docket: TestDocket): AsyncIterable<Operation> {
  const ids = await findIds(docket);
  const filer = await signIn(docket, '09990001');
  const get = (client: Client, paths: string[]): Operation[] =>
    paths.map((path) => ({ name: `GET ${path.replace(/[\da-f-]{36}/, ':id')}`, run: () => call(client, path) }));
  const post = (path: string, json: object, token?: string): Operation => ({
    name: `POST ${path}`,
    run: () => call(docket, path, 'POST', json, token),
    once: true,
  });

  yield* get(filer, ['/', '/search?q=ltd', '/company/09990001/reports', '/report/1', '/cookies']);
  yield* get(filer, [`/decide?${YEAR}`, `/deadlines?${YEAR}`, '/publish?q=ltd', '/oauth2/sign-in?company=09990001']);
  yield* get(filer, [
    '/publish/09990001',
    '/publish/09990001/period',
    '/publish/09990001/check',
    '/publish/09990001/filed/1',
  ]);
  yield* get(docket, ['/healthz', '/readyz', '/metrics', '/admin/']);
  yield* get(docket, [`/downloads/export-files/${ids.ExportFile}`, '/downloads/management-reports/1']);
  yield post('/reports/2/archive', {});
  yield post('/reports/2/unarchive', {});
  const receipt = { id: randomUUID(), reference: ids.Message, status: 'delivered' };
  yield post('/webhooks/notify', receipt, docket.env.GOVNOTIFY_RECEIPT_TOKEN);
}

export async function* recordRoutes(docket: TestDocket): AsyncIterable<Operation> {
  const rest = (method: string, path: string, json?: object): Promise<string> =>
    call(docket, `http://127.0.0.1:${docket.env.RECORDS_PORT}/saved_applications${path}`, method, json);

  for (const [size, bytes] of Object.entries(RECORD_BYTES)) {
    const record = { email: 'rest@example.com', session: { answers: randomBytes(bytes / 2).toString('hex') } };
    let key: number;
    const create = async (): Promise<number> => ([{ id: key }] = JSON.parse(await rest('POST', '', record)));
    yield { name: `REST create, ${size}`, run: create, once: true };
    yield { name: `REST read, ${size}`, run: () => rest('GET', `/${key}`) };
    yield { name: `REST look-up, ${size}`, run: () => rest('GET', `/email/${record.email}`) };
    yield { name: `REST update, ${size}`, run: () => rest('PATCH', `/${key}`, record) };
    yield { name: `REST delete, ${size}`, run: () => rest('DELETE', `/${key}`), once: true };
  }
  const lastHour = `timestamp=created_at&from=${new Date(Date.now() - 3_600_000).toISOString()}`;
  yield { name: 'REST history of an hour', run: () => rest('GET', `/history?${lastHour}`) };
  yield { name: 'REST metrics', run: () => rest('GET', '/metrics') };

  await docket.sql(PAUSE_DELETION, [false]);
  yield { name: 'REST clear', run: () => rest('DELETE', '/clear/all/created_at/older/90/calendar'), once: true };
  await docket.sql(PAUSE_DELETION, [true]);
}
