import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { hashSecret } from '../../src/support/secrets.js';
import { CREATE, DELETE, GET, holdOpen, someoneWaitsForALock, startRecords, UPDATE } from './support.js';

let docket;
beforeAll(async () => (docket = await startRecords({}, ['--role', 'api'])));
afterAll(() => docket.stop());

const table = 'applications';
const LIST = `query ($table: String!, $where: RecordLookup, $state: RecordState, $range: RecordTimeRange, $first: Int, $after: String) {
  records(table: $table, where: $where, state: $state, range: $range, first: $first, after: $after) {
    totalCount nodes { key data } pageInfo { hasNextPage endCursor } } }`;

const attempt = async (mutation, variables, client = docket) =>
  Object.values(await client.query(mutation, { table, ...variables }))[0];
const create = async (data = {}) =>
  (await docket.mutate(CREATE, { table, data: { email: 'a@example.com', session: {}, ...data } })).record;
const get = async (key, from = table) => (await docket.query(GET, { table: from, key })).record;
const list = async (variables) => (await docket.query(LIST, { table, first: 25, ...variables })).records;
const errorCode = async (client, query, variables = {}) =>
  (await client.request(query, { table, ...variables })).errors?.[0].extensions.code;

test('a record is created, read, updated and deleted', async () => {
  const created = await create({ session: { step: 1, name: 'Siân' }, created_at: '2026-06-01T09:30:00Z' });
  expect(created).toMatchObject({ submitted: false, expiresAt: '2026-06-08' });
  expect(await get(created.key)).toMatchObject({ data: created.data, version: created.version });

  const { record } = await attempt(UPDATE, {
    key: created.key,
    data: { session: { step: 2 }, submitted_at: '2026-06-02T10:00:00Z' },
  });
  expect(record).toMatchObject({ submitted: true, expiresAt: '2026-11-28', data: { email: 'a@example.com' } });
  expect(record.data.session).toEqual({ step: 2 });

  expect(await attempt(DELETE, { key: created.key })).toEqual({ deleted: true, userErrors: [] });
  expect(await attempt(DELETE, { key: created.key })).toEqual({ deleted: false, userErrors: [] });
  expect([await get(created.key), await get('not-a-number')]).toEqual([null, null]);
  for (const key of [created.key, 'not-a-number']) {
    expect((await attempt(UPDATE, { key, data: { session: {} } })).userErrors).toMatchObject([
      { code: 'NOT_FOUND', field: ['key'] },
    ]);
  }
});

test.each([
  [[]],
  [[1, [2], { a: null }]],
  [{ nul: 'a\0b', quote: '"\\', emoji: '🦊' }],
  [JSON.parse('{"__proto__":{"a":1}}')],
])('%j comes back whole', async (session) => {
  expect(JSON.stringify((await get((await create({ session })).key)).data.session)).toBe(JSON.stringify(session));
});

test('data sent as a variable keeps its spelling, before and after its operation is compiled', async () => {
  const session = '{"account": 12345678901234567890, "rate": 0.10000000000000000001, "ids":[ 1e400 ]}';
  const { key: applicant } = (await docket.mutate(CREATE, { table: 'applicants', data: { username: 'exact' } })).record;
  const data = `{ "email": "exact@example.com", "applicant_id": ${applicant}.0, "session": ${session} }`;
  const send = async (query, key = null) => {
    const variables = `{ "table": "${table}", "data": { "session": 0 }, "data": ${data}, "key": ${key} }`;
    const body = `{ "variables": ${variables}, "query": ${JSON.stringify(`# exact\n${query}`)} }`;
    const headers = { 'content-type': 'application/json' };
    return (await docket.fetch('/graphql', { method: 'POST', headers, body })).text();
  };
  for (let run = 0; run < 5; run++) {
    for (const answer of [await send(CREATE), await send(UPDATE, (await create()).key)])
      expect(answer).toContain(`"applicant_id":${applicant},"session":${session}`);
  }
});

describe('versions', () => {
  test('of two tabs that expect one version, only one saves', async () => {
    const { key, version } = await create();
    const tabs = await Promise.all([1, 2].map((tab) => attempt(UPDATE, { key, version, data: { session: { tab } } })));
    expect(tabs.flatMap(({ userErrors }) => userErrors)).toMatchObject([{ code: 'STALE_VERSION', field: ['version'] }]);
    expect((await get(key)).data).toEqual(tabs.find(({ record }) => record).record.data);
  });

  test('a change made straight in the database counts, even one that commits during the update', async () => {
    const { key, version } = await create();
    const commit = await holdOpen(docket, `update applications set email = 'b@example.com' where id = $1`, [key]);
    const update = attempt(UPDATE, { key, version, data: { session: { late: true } } });
    await someoneWaitsForALock(docket);
    await commit();
    expect((await update).userErrors).toMatchObject([{ code: 'STALE_VERSION' }]);
  });
});

describe('refusals name the column', () => {
  test.each([
    [{ email: null }, 'REQUIRED', 'email'],
    [{ email: 'x'.repeat(256) }, 'TOO_LARGE', 'email'],
    [{ email: 'a\0b' }, 'INVALID', 'email'],
    [{ applicant_id: 99999 }, 'NOT_FOUND', 'applicant_id'],
    [{ applicant_id: 'seven' }, 'INVALID', 'applicant_id'],
    [{ submitted_at: '31 February' }, 'INVALID', 'submitted_at'],
    [{ session: '{"cut short' }, 'INVALID', 'session'],
    [{ colour: 'red' }, 'INVALID', 'colour'],
  ])('%#: %j', async (data, code, column) => {
    const expected = {
      record: null,
      userErrors: [{ code, field: ['data', column], message: expect.stringContaining(column) }],
    };
    expect(await attempt(CREATE, { data: { email: 'a@example.com', session: {}, ...data } })).toEqual(expected);
    expect(await attempt(UPDATE, { key: (await create()).key, data })).toEqual(expected);
  });

  test('a taken value, a changed key and a row that others refer to', async () => {
    const applicant = { table: 'applicants', data: { username: 'taken' } };
    const { key } = (await attempt(CREATE, applicant)).record;
    await create({ applicant_id: key });
    expect((await attempt(CREATE, applicant)).userErrors).toMatchObject([
      { code: 'TAKEN', field: ['data', 'username'] },
    ]);
    const moved = await attempt(UPDATE, { table: 'applicants', key, data: { applicant_id: 12345 } });
    expect(moved.userErrors).toMatchObject([{ code: 'INVALID', field: ['data', 'applicant_id'] }]);
    expect((await attempt(DELETE, { table: 'applicants', key })).userErrors).toMatchObject([{ code: 'IN_USE' }]);
  });

  test.each([[[]], ['text']])('data of %j is not a record', async (data) => {
    expect((await attempt(CREATE, { data })).userErrors).toMatchObject([{ code: 'INVALID', field: ['data'] }]);
  });
});

describe('lists', () => {
  async function allPages(variables) {
    const nodes = [];
    for (let after, more = true; more;) {
      const page = await list({ ...variables, first: 2, after });
      nodes.push(...page.nodes);
      [after, more] = [page.pageInfo.endCursor, page.pageInfo.hasNextPage];
    }
    return nodes;
  }

  test('look-ups page in key order, and filter by state and time', async () => {
    const where = { column: 'email', value: 'pages@example.com' };
    const keys = [];
    for (const day of [1, 2, 3, 4, 5]) {
      const time = `2026-03-0${day}T12:00:00.000Z`;
      keys.push((await create({ email: where.value, created_at: time, submitted_at: day > 3 ? time : null })).key);
    }
    const keysOf = async (filter) => (await allPages({ where, ...filter })).map(({ key }) => key);
    expect(await keysOf({})).toEqual(keys);
    expect(await keysOf({ state: 'SUBMITTED' })).toEqual(keys.slice(3));
    const range = { column: 'created_at', from: '2026-03-02T12:00:00Z', to: '2026-03-04T12:00:00Z' };
    expect(await keysOf({ range })).toEqual(keys.slice(1, 4));
    expect((await list({ where, range, state: 'DRAFT', first: 1 })).totalCount).toBe(2);
    expect((await list({ where: { ...where, value: 'Pages@example.com' } })).nodes).toEqual([]);
  });

  test('a table without a key pages too', async () => {
    await docket.sql(`insert into verify_lookup select 'u1', n from generate_series(1, 5) n`);
    const nodes = await allPages({ table: 'verify_lookup', where: { column: 'uan', value: 'u1' } });
    expect(nodes).toEqual(
      ['1', '2', '3', '4', '5'].map((date_of_birth) => ({ key: null, data: { uan: 'u1', date_of_birth } })),
    );
  });

  test('only configured columns are returned or filtered on', async () => {
    const data = { email: 'hidden@example.com', note: 'secret', session: { a: 1 } };
    await attempt(CREATE, { table: 'reports', data });
    const { nodes } = await list({ table: 'reports', where: { column: 'email', value: data.email } });
    expect(Object.keys(nodes[0].data)).toEqual(['id', 'session', 'created_at', 'updated_at']);
    const refused = [
      { where: { column: 'note', value: 'secret' } },
      { range: { column: 'note', from: '2026-01-01T00:00:00Z' } },
      { table: 'uploads' },
      { after: Buffer.from('["x"]').toString('base64url') },
    ];
    for (const filter of refused)
      expect(await errorCode(docket, LIST, { table: 'reports', first: 5, ...filter })).toBe('BAD_USER_INPUT');
  });

  test('tables report their shape, counts and size', async () => {
    await docket.sql(`insert into cepr_lookup values ('c1', '2000-01-01'), ('c2', null)`);
    const { recordTable } = await docket.query(`{ recordTable(name: "cepr_lookup") {
      keyColumn columns { name } rowCount dated: rowCount(withValue: "dob") size { tableBytes databaseBytes } } }`);
    expect(recordTable).toMatchObject({
      keyColumn: 'cepr',
      columns: [{ name: 'cepr' }, { name: 'dob' }],
      rowCount: 2,
      dated: 1,
    });
    expect(recordTable.size.tableBytes).toBeGreaterThan(8000);
    expect(recordTable.size.databaseBytes).toBeGreaterThan(recordTable.size.tableBytes);
  });
});

describe('access', () => {
  test('a key is held to its tables and permissions', async () => {
    const { key } = await create();
    const reader = await docket.withKey(['RECORDS_READ'], ['applications']);
    expect((await reader.query(GET, { table, key })).record.key).toBe(key);
    expect(await reader.query('{ recordTables { name } }')).toEqual({ recordTables: [{ name: table }] });
    expect(await errorCode(reader, GET, { table: 'reports', key })).toBe('FORBIDDEN');
    expect(await errorCode(reader, DELETE, { key })).toBe('FORBIDDEN');
    expect(await errorCode(docket.client(), GET, { key })).toBe('UNAUTHENTICATED');
    expect(await errorCode(await docket.withKey(['PERSONAL_DATA_READ', 'RETENTION_READ']), GET, { key })).toBe(
      'FORBIDDEN',
    );
    expect(
      await errorCode(docket.client({ ...reader.headers, origin: 'https://elsewhere.example' }), GET, { key }),
    ).toBe('FORBIDDEN');
  });

  test('a key cannot be limited to a table that the service lacks', async () => {
    const message = 'The service has no table named aplications';
    const { apiKeyCreate } = await docket.query(
      `mutation { apiKeyCreate(input: { name: "typo", permissions: [RECORDS_READ], tables: ["reports", "aplications"] }) {
         secret userErrors { field message } } }`,
    );
    expect(apiKeyCreate).toEqual({ secret: null, userErrors: [{ field: ['input', 'tables'], message }] });
    const make = (tables) =>
      docket.cli(['keys', 'create', 'form', '--permissions', 'RECORDS_READ', '--tables', tables]);
    expect(await Promise.all([make('aplications'), make('applications,reports')])).toMatchObject([
      { code: 1, stdout: '', stderr: expect.stringContaining(message) },
      { code: 0, stdout: expect.stringMatching(/^docket_/) },
    ]);
  });

  test('a key that may only write cannot read a record by updating it', async () => {
    const { key } = await create();
    const { record } = await attempt(UPDATE, { key, data: {} }, await docket.withKey(['RECORDS_WRITE']));
    expect(record.data).toEqual({ id: Number(key) });
  });

  test('staff open records through the audit log, and viewers cannot', async () => {
    const { key } = await create({ email: 'audited@example.com' });
    const signIn = async (role) => {
      await docket.sql(
        `insert into docket.staff_sessions (secret_hash, subject, name, role, expires_at) values ($1, $2, $2, $2, now() + '1 h')`,
        [hashSecret(role), role],
      );
      return docket.client({ cookie: `docket_staff=${role}` });
    };
    expect(await errorCode(await signIn('VIEWER'), GET, { key })).toBe('FORBIDDEN');
    const operator = await signIn('OPERATOR');
    await operator.query(GET, { table, key });
    await operator.query(LIST, { table, first: 5, where: { column: 'email', value: 'audited@example.com' } });
    const entry = { actor_name: 'OPERATOR', subject: `table: applications, keys: ${key}` };
    expect(
      await docket.sql(`select actor_name, subject from docket.audit_entries where action = 'recordOpen'`),
    ).toEqual([entry, entry]);
  });
});

test('columns can be added and dropped while the server runs', async () => {
  const { key } = await create();
  await Promise.all(Array.from({ length: 20 }, () => get(key)));
  await docket.sql(
    `alter table applications add tags text[], add score numeric, add seen timestamp, add born date, add vip bool default true`,
  );
  expect((await get(key)).data.vip).toBe(true);
  const added = { tags: ['a', 'b"c'], score: '1.50', seen: '2026-06-01T09:30:00.000Z', born: '1990-06-01' };
  expect((await create({ ...added, seen: '2026-06-01 10:30:00' })).data).toMatchObject(added);
  expect((await create(added)).data).toMatchObject(added);
  await docket.sql('alter table applications drop tags, drop score, drop seen, drop born, drop vip');
  expect((await create()).data).not.toHaveProperty('vip');
  expect((await attempt(CREATE, { data: { email: 'a', session: {}, ...added } })).userErrors).toHaveLength(4);
});

test.each([
  ['integer[]', '[1.0, -2.50e1, 3]', '{1,-25,3}'],
  ['bigint', '1e+16', '10000000000000000'],
  ['bigint', '9007199254740993.00', '9007199254740993'],
  ['integer', '1.0000000000000000001', undefined],
  ['integer', '15e-1', undefined],
  ['numeric', '4503599627370497.50', '4503599627370497.50'],
])('a %s column given %s holds %s, over GraphQL and REST alike', async (type, json, stored) => {
  await docket.sql(`alter table verify_lookup add amount ${type}`);
  try {
    const body = `{ "query": ${JSON.stringify(CREATE)}, "variables": { "table": "verify_lookup", "data": { "amount": ${json} } } }`;
    await docket.fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    await docket.rest('POST', '/verify_lookup', `{ "amount": ${json} }`);
    const rows = await docket.sql('select amount::text from verify_lookup where amount is not null');
    expect(rows.map(({ amount }) => amount)).toEqual(stored ? [stored, stored] : []);
  } finally {
    await docket.sql('delete from verify_lookup where amount is not null; alter table verify_lookup drop amount');
    // Shows Docket that the column has gone.
    await docket.query('{ recordTables { name } }');
  }
});

test("a column's type can change while the server runs", async () => {
  const save = async () =>
    (await docket.mutate(CREATE, { table: 'reports', data: { email: 'a', session: { a: 1 } } })).record;
  await save();
  await docket.sql('alter table public.reports alter session type json using to_json(session)');
  expect((await save()).data.session).toEqual({ a: 1 });
  await docket.sql('alter table public.reports alter session type text');
  expect((await save()).data.session).toBe('{"a":1}');
});

test("a trigger's refusal is a user error, without its words", async () => {
  const { key } = await create({ email: 'guarded' });
  await docket.sql(`create function refuse() returns trigger language plpgsql as 'begin raise exception ''private''; end';
    create trigger guard before update or delete on applications for each row when (old.email = 'guarded') execute function refuse()`);
  const results = [await attempt(UPDATE, { key, data: {} }), await attempt(DELETE, { key })];
  await docket.sql('drop trigger guard on applications');
  const refused = { userErrors: [{ code: 'INVALID', message: 'A trigger on applications refused this' }] };
  expect(results).toMatchObject([refused, refused]);
});

test.each(['infinity', '99999-01-01', '275760-09-12'])(
  'a record anchored at %s has no expiry date',
  async (created_at) => {
    expect((await create({ created_at })).expiresAt).toBeNull();
  },
);

test('erasure takes the rows under an address, except those that others refer to', async () => {
  const email = 'erase@example.com';
  const [, referred, other] = [await create({ email: 'Erase@Example.com' }), await create({ email }), await create()];
  await attempt(CREATE, { table: 'reports', data: { email, session: {} } });
  await docket.sql(
    `create table payments (application_id int references applications); insert into payments values (${referred.key})`,
  );
  const kept = { kind: 'Saved records in applications', count: 1, keptBecause: expect.any(String) };

  const { personalDataHeld } = await docket.query(`{ personalDataHeld(email: "${email}") { kind count keptBecause } }`);
  expect(personalDataHeld).toEqual([
    { ...kept, keptBecause: null },
    kept,
    { kind: 'Saved records in reports', count: 1, keptBecause: null },
  ]);
  const { remaining } = await docket.mutate(
    `mutation { personalDataErase(email: "${email}") { remaining { kind count keptBecause } } }`,
  );
  expect(remaining).toEqual([kept]);
  expect(await get(other.key)).not.toBeNull();
});

describe('under load', () => {
  test('every caller gets its own row or its own error', async () => {
    const rows = Array.from({ length: 200 }, (_row, n) => ({
      email: n % 7 === 3 ? null : `load${n}@example.com`,
      session: { n },
    }));
    await Promise.all(
      rows.map(async (data, n) => {
        const { record, userErrors } = await attempt(CREATE, { data });
        if (!data.email) return expect(userErrors).toMatchObject([{ code: 'REQUIRED' }]);
        expect(record.data).toMatchObject(data);
        const bad = n % 5 === 0;
        const [update, absent] = await Promise.all([
          attempt(UPDATE, { key: record.key, data: { applicant_id: bad ? 99999 : null, session: { n: -n - 1 } } }),
          get(n % 3 ? '0' : 'x'),
        ]);
        expect([update.userErrors.length, update.record?.key, absent]).toEqual(
          bad ? [1, undefined, null] : [0, record.key, null],
        );
        const { nodes } = await list({ where: { column: 'email', value: data.email } });
        expect(nodes).toMatchObject([{ key: record.key, data: { session: { n: bad ? n : -n - 1 } } }]);
      }),
    );
    const stored = await docket.sql(`select from applications where email like 'load%'`);
    expect(stored).toHaveLength(rows.filter(({ email }) => email).length);
  });

  test('reads that share a statement each get their own row', async () => {
    const rows = await docket.sql(
      `insert into applications (email, session) select n, '{}' from generate_series(1, 50) n returning id, email`,
    );
    const fields = rows.map(({ id }) => `r${id}: record(table: "applications", key: ${id}) { data }`);
    const answers = await docket.query(`{ ${fields.join(' ')} }`);
    expect(rows.map(({ id }) => answers[`r${id}`].data)).toMatchObject(rows);
  });

  test('a locked row holds up only its own writes, which keep their order', async () => {
    const [locked, free] = [await create(), await create()];
    const commit = await holdOpen(docket, 'select from applications where id = $1 for update', [locked.key]);
    const first = attempt(UPDATE, { key: locked.key, data: { session: { write: 1 } } });
    await someoneWaitsForALock(docket);
    const second = attempt(UPDATE, { key: locked.key, data: { session: { write: 2 }, email: 'b@example.com' } });
    expect((await attempt(UPDATE, { key: free.key, data: { session: { write: 3 } } })).userErrors).toEqual([]);
    await commit();
    expect((await Promise.all([first, second])).map(({ record }) => record.data.session.write)).toEqual([1, 2]);
    expect((await get(locked.key)).data.session).toEqual({ write: 2 });
  });
});
