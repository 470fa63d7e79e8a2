import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { get } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { freePort, temporaryFolder } from '../support/servers.js';
import { CREATE, holdOpen, startRecords } from './support.js';

let docket, rest;
beforeAll(async () => {
  docket = await startRecords({ MAX_PAYLOAD_SIZE: '30mb' }, ['--role', 'api']);
  rest = docket.rest;
});
afterAll(() => docket.stop());

const HTML = 'text/html; charset=utf-8';
const hex = (value) => Buffer.from(value).toString('hex');
const post = async (data = {}, table = 'applications') =>
  (await rest('POST', `/${table}`, { email: 'a@example.com', session: {}, ...data })).json[0];
const ids = async (path) => (await rest('GET', path)).json.map(({ id }) => id);

describe('rows', () => {
  test('POST, GET, PATCH and DELETE', async () => {
    const created = await rest('POST', '/applications', {
      email: 'a@example.com',
      session: { a: 1 },
      created_at: '2026-06-01T09:30:00Z',
    });
    const row = {
      id: expect.any(Number),
      email: 'a@example.com',
      applicant_id: null,
      session: { a: 1 },
      submitted_at: null,
      created_at: '2026-06-01T09:30:00.000Z',
      updated_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
      expires_at: '2026-06-08',
    };
    expect([created.status, created.type, created.json]).toEqual([200, 'application/json; charset=utf-8', [row]]);
    const path = `/applications/${created.json[0].id}`;
    expect((await rest('GET', path)).json).toEqual(created.json);

    const { json } = await rest('PATCH', path, {
      session: { b: 2 },
      created_at: '2026-06-05 10:00:00',
      updated_at: '2000-01-01',
    });
    expect(json).toEqual([
      { ...row, session: { b: 2 }, created_at: '2026-06-05T09:00:00.000Z', expires_at: '2026-06-12' },
    ]);
    expect(json[0].updated_at >= created.json[0].updated_at).toBe(true);

    const deleted = { status: 200, type: 'text/plain; charset=utf-8', text: 'OK' };
    expect([await rest('DELETE', path), await rest('DELETE', path)]).toMatchObject([deleted, deleted]);
    expect([(await rest('GET', path)).text, (await rest('PATCH', path, { session: {} })).text]).toEqual(['[]', '[]']);
  });

  test('a list is inserted whole or not at all, with defaults for what each row leaves out', async () => {
    const email = 'list@example.com';
    const rows = [{ session: [1] }, { session: [2] }, { session: [3], created_at: '2026-01-01T00:00:00.000Z' }].map(
      (row) => ({ ...row, email }),
    );
    expect((await rest('POST', '/applications', [...rows, { email }])).status).toBe(500);
    expect((await rest('POST', '/applications', rows)).json).toMatchObject(rows);
    expect((await rest('GET', `/applications/email/${hex(email)}`)).json).toMatchObject(rows);
    expect((await rest('POST', '/applications', [])).text).toBe('[]');
  });

  test('an e-mail address is looked up as hex or as it is, and any other column as it is', async () => {
    const email = `${'siân'.repeat(50)}@example.com`;
    const { id } = await post({ email });
    expect(await ids(`/applications/email/${hex(email)}`)).toEqual([id]);
    expect(await ids(`/applications/email/${encodeURIComponent(email)}`)).toEqual([id]);
    expect(await ids(`/applications/email/${hex(email.toUpperCase())}`)).toEqual([]);
    await rest('POST', '/applicants', { username: '6162' });
    expect((await rest('GET', '/applicants/username/6162')).json).toHaveLength(1);
    expect((await rest('GET', '/applications/session/x')).status).toBe(404);
  });

  test('a key need not be called id, or be a number, or exist', async () => {
    const [{ applicant_id }] = (await rest('POST', '/applicants', { username: 'one' })).json;
    expect((await rest('PATCH', `/applicants/${applicant_id}`, { username: 'two' })).json).toMatchObject([
      { applicant_id, username: 'two' },
    ]);
    await rest('POST', '/cepr_lookup', { cepr: 'c/1' });
    expect((await rest('PATCH', '/cepr_lookup/c%2F1', { dob: 'x' })).json).toEqual([{ cepr: 'c/1', dob: 'x' }]);
    expect((await rest('POST', '/verify_lookup', {})).json).toEqual([{ uan: null, date_of_birth: null }]);
    expect((await rest('GET', '/verify_lookup/1')).status).toBe(500);
  });

  test('PATCH may repeat the key but not change it', async () => {
    const { id } = await post();
    expect((await rest('PATCH', `/applications/${id}`, { id, email: 'b@example.com' })).json).toMatchObject([
      { id, email: 'b@example.com' },
    ]);
    expect((await rest('PATCH', `/applications/${id}`, { id: 777777 })).status).toBe(500);
  });

  test('expires_at is the earliest of the rules that cover the whole row', async () => {
    const [created_at, submitted_at] = ['2026-01-05T12:00:00Z', '2026-04-15T23:30:00Z'];
    expect((await post({ created_at })).expires_at).toBe('2026-01-12');
    expect((await post({ created_at, submitted_at })).expires_at).toBe('2026-07-04');
    expect(await post({ created_at }, 'reports')).not.toHaveProperty('expires_at');
    const report = await post({ submitted_at }, 'reports');
    expect([report.expires_at, report.submitted_at, report.email]).toEqual(['2026-05-16', undefined, undefined]);
  });
});

describe('JSON', () => {
  test('a session is an object from a json column and a string from a text one, however it was sent', async () => {
    for (const session of [{ a: [1] }, '{"a":[1]}']) {
      expect((await post({ session })).session).toEqual({ a: [1] });
      expect((await post({ session }, 'reports')).session).toBe('{"a":[1]}');
    }
  });

  test.each([
    '[]',
    '[{"a": 1}, 2]',
    '{"n":12345678901234567890123,"f":1.10,"e":1e400}',
    '{"nul":"\\u0000","half":"\\ud83e"}',
  ])('%s is kept as sent', async (session) => {
    const [{ id }] = (await rest('POST', '/applications', `{"email":"a","session":${session}}`)).json;
    expect((await rest('GET', `/applications/${id}`)).text).toContain(`"session":${session},`);
    const [report] = (await rest('POST', '/reports', `{"email":"a","session":${session}}`)).json;
    expect(report.session).toBe(session);
  });

  test('a 30 MB body is kept whole, by REST and GraphQL', async () => {
    const session = { scan: 'é"'.repeat(7_800_000) };
    const { id } = await post({ session });
    expect((await rest('GET', `/applications/${id}`)).json[0].session.scan === session.scan).toBe(true);
    const { record } = await docket.mutate(CREATE, { table: 'applications', data: { email: 'a', session } });
    expect(record.data.session.scan === session.scan).toBe(true);
    await docket.sql('delete from applications where id in ($1, $2)', [id, record.key]);
  });

  test('a body over the limit gets a 413 before it is sent', async () => {
    const headers = { ...docket.headers, 'content-type': 'application/json', 'content-length': 30 * 1024 * 1024 + 1 };
    const upload = request({
      host: '127.0.0.1',
      port: docket.env.RECORDS_PORT,
      method: 'POST',
      path: '/applications',
      headers,
    });
    upload.flushHeaders();
    const [response] = await once(upload, 'response');
    upload.destroy();
    expect(response.statusCode).toBe(413);
  });
});

describe('history and metrics', () => {
  const MAY = 'timestamp=created_at&from=2025-05-01 10:00:00&to=2025-05-03 10:00:00&';
  let rows;
  beforeAll(async () => {
    rows = [];
    for (const day of [1, 2, 3, 4]) {
      rows.push(
        await post(
          { note: 'secret', created_at: `2025-05-0${day}T09:00:00Z`, submitted_at: day === 2 ? 'now' : null },
          'reports',
        ),
      );
    }
  });

  test('history includes both ends, read in the configured zone', async () => {
    const [first, second, third, fourth] = rows.map(({ id }) => id);
    expect(await ids(`/reports/history?${MAY}`)).toEqual([first, second, third]);
    expect(await ids(`/reports/history?${MAY}withValue=submitted_at`)).toEqual([second]);
    expect(await ids('/reports/history?timestamp=created_at&from=2025-05-04 10:00:00')).toContain(fourth);
    const { id, updated_at } = rows[0];
    expect(await ids(`/reports/history?timestamp=updated_at&from=${updated_at}&to=${updated_at}`)).toContain(id);
  });

  test('history reveals no hidden column', async () => {
    const { json } = await rest('GET', `/reports/history?${MAY}selectableProps=note,email`);
    expect(Object.keys(json[0])).toEqual(['id', 'created_at', 'updated_at']);
    expect((await rest('GET', `/reports/history?${MAY}selectableProps=session`)).json[0].session).toBe('{}');
    expect((await rest('GET', `/reports/history?${MAY}withValue=note`)).status).toBe(500);
    expect((await rest('GET', `/reports/history?${MAY}selectableProps=absent`)).status).toBe(500);
  });

  test.each(['', 'timestamp=created_at', 'from=2025-01-01'])(
    'history with "%s" says 400 inside a 200',
    async (query) => {
      expect(await rest('GET', `/reports/history?${query}`)).toMatchObject({
        status: 200,
        json: { status: 400, message: expect.any(String) },
      });
    },
  );

  test('a long answer streams, in key order', async () => {
    await docket.sql(
      `insert into applications (email, session, created_at) select 'many@example.com', to_json(n), '2020-01-01' from generate_series(1, 2500) n`,
    );
    await docket.sql(`update applications set session = session where email = 'many@example.com' and id % 2 = 0`);
    for (const path of [
      '/applications/email/many@example.com',
      '/applications/history?timestamp=created_at&from=2020-01-01&to=2020-01-02',
    ]) {
      const { json, headers } = await rest('GET', path);
      expect(headers.get('transfer-encoding')).toBe('chunked');
      expect(json.map(({ session }) => session)).toEqual(Array.from({ length: 2500 }, (_row, index) => index + 1));
    }
  });

  test('large rows that follow small ones stream a few at a time', async () => {
    await docket.sql(`alter table public.reports alter session set storage external;
      insert into public.reports (email, session) select 'mixed@example.com', repeat('x', case when n > 20 then 1000000 else 1 end)
      from generate_series(1, 50) n`);
    const socket = connect(docket.env.RECORDS_PORT, '127.0.0.1');
    socket.write(
      `GET /reports/email/mixed@example.com HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: ${docket.headers.authorization}\r\n\r\n`,
    );
    const chunks = (await text(socket)).split(/\r\n[\da-f]+\r\n/).slice(1);
    await docket.sql(`delete from public.reports where email = 'mixed@example.com'`);
    expect(JSON.parse(chunks.join(''))).toHaveLength(50);
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(10_000_000);
  });

  test('metrics are strings, for any table', async () => {
    const size = expect.stringMatching(/^\d+ (bytes|kB|MB)$/);
    const database_name = new URL(docket.env.DATABASE_URL).pathname.slice(1);
    const expected = { table_name: 'reports', table_size: size, database_name, database_size: size, row_count: '3' };
    expect((await rest('GET', `/reports/metrics?${MAY}`)).json).toEqual(expected);
    expect((await rest('GET', `/reports/metrics?${MAY}count=submitted_at`)).json.row_count).toBe('1');
    expect((await rest('GET', '/cepr_lookup/metrics')).json).toMatchObject({
      table_name: 'cepr_lookup',
      table_size: size,
    });
  });
});

describe('clear', () => {
  test('applies the rule in its path, and is recorded', async () => {
    const old = new Date(Date.now() - 5 * 86_400_000);
    const email = 'clear@example.com';
    const [, draft, recent] = [
      await post({ email, submitted_at: old }),
      await post({ email }),
      await post({ email, submitted_at: 'now' }),
    ];
    expect(await rest('DELETE', '/applications/clear/submitted/submitted_at/older/3/calendar')).toMatchObject({
      status: 200,
      text: 'OK',
    });
    expect(await ids(`/applications/email/${email}`)).toEqual([draft.id, recent.id]);
    const { retentionRuns } = await docket.query(
      '{ retentionRuns { nodes { trigger status outcomes { rule { days } } } } }',
    );
    expect(retentionRuns.nodes).toEqual([{ trigger: 'REST', status: 'SUCCEEDED', outcomes: [{ rule: { days: 3 } }] }]);
  });

  test.each([
    ...['abc', '0', '-1', '1.5', '999999999'].map((days) => `applications/clear/all/created_at/older/${days}/calendar`),
    'applications/clear/unsubmited/created_at/older/1/calendar',
    'applications/clear/all/created_at/older/1/working',
    'applications/clear/all/email/older/1/calendar',
    'applications/clear/all/true or created_at/older/1/calendar',
    'applicants/clear/submitted/created_at/older/1/calendar',
    'cepr_lookup/clear/all/created_at/older/1/calendar',
  ])('refuses %s', async (path) => {
    const { id } = await post({ created_at: '2020-06-01' });
    expect((await rest('DELETE', `/${path}`)).status).toBe(400);
    expect(await ids(`/applications/${id}`)).toEqual([id]);
  });
});

describe('failures', () => {
  test.each([
    ['POST', '/applications', { session: {} }],
    ['POST', '/applications', { email: 'private@example.com', session: {}, applicant_id: 424242 }],
    ['POST', '/applications', { email: 'a', session: {}, '<script>': 1 }],
    ['POST', '/applicants', [{ username: 'private' }, { username: 'private' }]],
    ['GET', '/applications/private', undefined],
    ['DELETE', '/applications/private', undefined],
    ['GET', '/applications/applicant_id/private', undefined],
    ['GET', '/applications/history?timestamp=created_at&from=private', undefined],
  ])('%s %s %j is a 500 page with no SQL, markup or data', async (method, path, body) => {
    const response = await rest(method, path, body);
    expect(response).toMatchObject({ status: 500, type: HTML });
    expect(response.text).not.toMatch(/<script|select |insert |private|Something went wrong/i);
    expect(docket.output).not.toContain('private');
  });

  test('a list of too many records is a 413', async () => {
    expect((await rest('POST', '/verify_lookup', Array(65_536).fill({}))).status).toBe(413);
  });

  test('nesting too deep for Postgres is refused by name', async () => {
    const body = `{"email":"a","session":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect((await rest('POST', '/applications', body)).text).toContain('session is nested too deeply');
  });

  test.each(['{"email":', '"text"', '[1]', ''])('a body of %j is a 400', async (body) => {
    expect(await rest('POST', '/applications', body)).toMatchObject({ status: 400, type: HTML });
  });

  test.each(['/', '/graphql', '/admin', '/healthz', '/uploads/1', '/applications'])('%s is a 404', async (path) => {
    expect((await rest('GET', path)).status).toBe(404);
  });

  test('every route needs a key that allows it', async () => {
    const { headers: reader } = await docket.withKey(['RECORDS_READ']);
    const { headers: elsewhere } = await docket.withKey(['RECORDS_READ', 'RECORDS_WRITE'], ['reports']);
    const reads = ['/1', '/email/a@b', '/metrics', '/history?timestamp=created_at&from=2030-01-01'].map((path) => [
      'GET',
      path,
    ]);
    const writes = [
      ['POST', '', {}],
      ['PATCH', '/1', {}],
      ['DELETE', '/1'],
      ['DELETE', '/clear/all/created_at/older/1/calendar'],
    ];
    for (const [method, path, body] of [...reads, ...writes]) {
      const callers = [
        {},
        { authorization: 'Bearer wrong' },
        elsewhere,
        { ...docket.headers, origin: 'https://elsewhere.example' },
        reader,
      ];
      const statuses = await Promise.all(
        callers.map(async (headers) => (await rest(method, `/applications${path}`, body, headers)).status),
      );
      expect([path, ...statuses]).toEqual([path, 401, 401, 403, 403, method === 'GET' ? 200 : 403]);
    }
  });
});

test('RECORDS_OPEN, HTTPS_PORT, REQUEST_TIMEOUT and the default body limit', async () => {
  const folder = await temporaryFolder('tls');
  const [key, cert] = [join(folder, 'tls.key'), join(folder, 'tls.crt')];
  const certificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...certificate.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const tls = { HTTPS_PORT: String(await freePort()), TLS_KEY_FILE: key, TLS_CERT_FILE: cert };
  const env = { DATABASE_URL: docket.env.DATABASE_URL, RECORDS_OPEN: 'true', REQUEST_TIMEOUT: '3000', ...tls };
  const open = await startRecords(env, ['--role', 'api']);
  try {
    const { id } = await post();
    const [response] = await once(
      get(`https://127.0.0.1:${tls.HTTPS_PORT}/applications/${id}`, { ca: readFileSync(cert) }),
      'response',
    );
    expect(JSON.parse(await text(response))).toMatchObject([{ id }]);
    expect((await open.client().request('{ recordTables { name } }')).errors).toHaveLength(1);
    expect((await open.rest('POST', '/applications', { email: 'a', session: ['x'.repeat(103_000)] }, {})).status).toBe(
      413,
    );

    const commit = await holdOpen(docket, 'select from applications where id = $1 for update', [id]);
    const late = await open.rest('PATCH', `/applications/${id}`, { session: [] }, {});
    await commit();
    expect(late).toMatchObject({ status: 500, type: HTML, text: expect.stringContaining('REQUEST_TIMEOUT') });
  } finally {
    await open.stop();
  }
});
