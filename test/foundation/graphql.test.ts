import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';

let docket;
beforeAll(async () => (docket = await startDocket({ MAX_REQUEST_SIZE: '1mb' })));
afterAll(() => docket.stop());

const overHttp = async (client, query, variables) => {
  const { data, errors } = await client.request(query, variables);
  return { data, errors };
};

const overSocket = (client, query, variables) =>
  client
    .socket()
    .iterate({ query, variables })
    .next()
    .then(
      ({ value }) => ({ data: value.data, errors: value.errors }),
      (errors) => ({ errors }),
    );

const repeat = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join(' ');

describe('one set of rules for Apollo, compiled operations and the socket', () => {
  const PAGE = 'query ($first: Int!, $after: String) { apiKeys(first: $first, after: $after) { totalCount } }';
  const doubling = repeat(30, (n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`);

  test.each([
    ['an answer', PAGE, { first: 1 }, undefined],
    ['a page that is too large', PAGE, { first: 101 }, /from 1 to 100/],
    ['an empty page', PAGE, { first: 0 }, /from 1 to 100/],
    ['a forged cursor', PAGE, { first: 1, after: 'e30' }, /not a cursor/],
    ['a variable of the wrong type', PAGE, { first: 'one' }, /Int cannot represent/],
    ['a NUL character', 'mutation ($n: String!) { scheduleRun(name: $n) { userErrors { code } } }', { n: '\0' }, /NUL/],
    [
      'user errors',
      'mutation { scheduleRun(name: "none") { schedule { name } userErrors { code field } } }',
      {},
      undefined,
    ],
    ['a NUL character in a filter', 'query ($a: String) { auditLog(action: $a) { totalCount } }', { a: '\0' }, /NUL/],
    ['bad syntax', '{ viewer {', {}, /Syntax Error/],
    ['an unknown field', '{ nothing }', {}, /Cannot query field/],
    ['too many tokens', `{ ${repeat(3000, () => '__typename')} }`, {}, /2000 tokens/],
    ['too many root fields', `{ ${repeat(101, (n) => `a${n}: concerns { kind }`)} }`, {}, /limit is 25000/],
    ['fragments that double', `{ ...F0 } ${doubling} fragment F30 on Query { viewer { name } }`, {}, /fragment reuse/],
  ])('%s', async (_, query, variables, message) => {
    const first = await overHttp(docket, query, variables);
    expect(first.errors?.[0].message).toEqual(message && expect.stringMatching(message));
    for (let run = 0; run < 5; run++) expect(await overHttp(docket, query, variables)).toEqual(first);
    expect(await overSocket(docket, query, variables)).toEqual(first);
  });

  test('a compiled operation still checks each caller', async () => {
    const query = '{ auditLog(first: 1) { pageInfo { hasNextPage } } }';
    const stranger = await docket.withKey(['OPERATIONS_READ']);
    const refusal = await overHttp(stranger, query, {});
    for (let run = 0; run < 5; run++) await docket.query(query);
    expect(refusal.errors[0].extensions.code).toBe('FORBIDDEN');
    expect(await overHttp(stranger, query, {})).toEqual(refusal);
  });

  test("Docket's own faults are masked, and logged without SQL", async () => {
    const query = '{ auditLog(action: "private words") { nodes { id } } }';
    await docket.sql('alter table docket.audit_entries rename to elsewhere');
    const answers = [await overSocket(docket, query, {})];
    for (let run = 0; run < 5; run++) answers.push(await overHttp(docket, query, {}));
    await docket.sql('alter table docket.elsewhere rename to audit_entries');
    expect(answers[0].errors).toMatchObject([{ extensions: { code: 'INTERNAL_SERVER_ERROR' }, path: ['auditLog'] }]);
    for (const answer of answers) expect(answer).toEqual(answers[0]);
    expect(JSON.stringify(answers)).not.toContain('audit_entries');
    await eventually(() => expect(docket.output).toContain('42P01'));
    expect(docket.output).not.toContain('private words');
  });
});

test('a body past the limit is refused', async () => {
  const { status, errors } = await docket.request('query ($t: String!) { search(text: $t) { id } }', {
    t: 'x'.repeat(1_100_000),
  });
  expect([status, errors[0].message]).toEqual([413, expect.stringContaining('1048576 bytes')]);
});

test('a socket may hold 50 subscriptions', async () => {
  const socket = docket.socket();
  const query = 'subscription { auditEntryChanged { auditEntry { action } } }';
  const open = Array.from({ length: 51 }, () => socket.iterate({ query }));
  await expect(open[50].next()).rejects.toMatchObject([{ message: expect.stringContaining('50 operations') }]);
  await docket.runJob('access-purge');
  expect((await open[49].next()).value.data.auditEntryChanged.auditEntry.action).toBe('scheduleRun');
});

test('pages follow on without gaps or repeats', async () => {
  for (let made = 0; made < 4; made++) await docket.withKey(['AUDIT_READ']);
  const query = `query ($after: String) { apiKeys(first: 2, after: $after) {
    totalCount edges { node { id } } pageInfo { hasNextPage endCursor } } }`;
  const ids = [];
  let page;
  do {
    page = (await docket.query(query, { after: page?.pageInfo.endCursor })).apiKeys;
    ids.push(...page.edges.map(({ node }) => node.id));
  } while (page.pageInfo.hasNextPage);
  expect(ids).toEqual((await docket.sql('select id from docket.api_keys order by position desc')).map(({ id }) => id));
  expect(page.totalCount).toBe(ids.length);
});
