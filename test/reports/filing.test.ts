import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { listenOnLoopback } from '../../src/local/servers/ports.js';
import { eventually } from '../support/eventually.js';
import { codeOf, FILE, file, filing, LONG_FORM, REGIME_3_FORM, SHORT_FORM, startFiling } from './support.js';

let docket, house, notify, stop, visitor;
const hooks = [];
const chat = createServer(async (request, response) => {
  hooks.push(await json(request));
  response.writeHead(500).end();
});

beforeAll(async () => {
  const WEBHOOK_URL = `http://127.0.0.1:${await listenOnLoopback(chat)}/hook`;
  ({ docket, house, notify, stop } = await startFiling({
    WEBHOOK_URL,
    API_TOKEN: 'archive-token',
    SEARCH_HOST: 'reports.example',
  }));
  visitor = docket.client();
});
afterAll(() => Promise.all([stop(), once(chat.close(), 'close')]));

const read = async (client, id, fields) =>
  (await client.query(`query ($id: ID!) { report(id: $id) { ${fields} } }`, { id })).report;
const refusals = async (variables) => (await docket.query(FILE, variables)).reportFile.userErrors;
const countOf = async (number) =>
  (await visitor.query(`{ company(number: "${number}") { reports { totalCount } } }`)).company.reports.totalCount;

describe('filing', () => {
  test('publishes the report, and confirms by e-mail and webhook with the name escaped for each', async () => {
    house.companies.add({ number: 'SC000123', name: 'A & B <!here> [x](http://evil.example) Ltd' });
    const report = await file(docket, 'sc123', SHORT_FORM, { email: 'filer@example.com' });
    const url = `https://reports.example/report/${report.id}`;
    expect(report).toMatchObject({
      companyNumber: 'SC000123',
      reference: report.id.padStart(5, '0'),
      regime: 'REGIME_1',
      url,
    });

    await notify.waitForEmails(1);
    expect(notify.emails[0]).toMatchObject({
      to: 'filer@example.com',
      reference: report.confirmation.id,
      personalisation: {
        companieshouseidentifier: 'SC000123',
        startdate: '1 January 2023',
        enddate: '30 June 2023',
        reportid: report.reference,
        reporturl: url,
      },
    });
    expect(notify.emails[0].body).not.toContain('evil.example');
    await eventually(() =>
      expect(hooks[0].text).toBe(`A &amp; B &lt;!here&gt; [x](http://evil.example) Ltd has filed a report: ${url}`),
    );
  });

  test('keeps every answer of a Regime-3 report', async () => {
    const { id } = await file(docket, '09990002', REGIME_3_FORM);
    const { confirmed: _confirmed, ...answers } = REGIME_3_FORM;
    const report = await read(
      visitor,
      id,
      `regime answers { ${Object.keys(answers).join(' ')} } sections { answers { name text } }`,
    );
    expect(report).toMatchObject({ regime: 'REGIME_3', answers });
    expect(report.sections.flatMap((section) => section.answers)).toContainEqual({
      name: 'poundsWithin30Days',
      text: '£6,000,000,000',
    });
  });

  test('no payments are null, not zero', async () => {
    const { id } = await file(docket, '09990002', { ...LONG_FORM, didMakePayments: false });
    const { answers } = await read(
      visitor,
      id,
      'answers { averageDaysToPay percentWithin30Days percentPaidLaterThanAgreedTerms }',
    );
    expect(answers).toEqual({ averageDaysToPay: null, percentWithin30Days: null, percentPaidLaterThanAgreedTerms: 12 });
  });

  test('gives every problem at once, by field, and stores nothing', async () => {
    const input = { ...LONG_FORM, endDate: '2999-01-01', terms: null, percentBeyond60Days: 101, confirmed: false };
    const errors = await refusals(filing('01234567', input, { email: 'nobody' }));
    expect(errors.map(({ code, field }) => `${code} ${field.join('.')}`)).toEqual([
      'NOT_FOUND companyNumber',
      'INVALID input.startDate',
      'INVALID input.endDate',
      'INVALID input.percentWithin30Days',
      'INVALID input.percentBeyond60Days',
      'REQUIRED input.terms',
      'REQUIRED input.confirmed',
      'INVALID filerEmail',
    ]);
    expect((await refusals(filing('not a number')))[0]).toMatchObject({ code: 'INVALID', field: ['companyNumber'] });
    const garbled = filing('09990001', SHORT_FORM, { email: 'a\ud800@example.com' });
    expect(await refusals(garbled)).toMatchObject([{ code: 'INVALID', field: ['filerEmail'] }]);
    expect(await docket.sql(`select from docket.reports where company_number = '01234567'`)).toEqual([]);
  });

  test('repeats, even at once, file and confirm once; a key belongs to its caller and its input', async () => {
    const request = filing('09990003', SHORT_FORM, { email: 'once@example.com' });
    const reports = await Promise.all(Array.from({ length: 8 }, () => docket.mutate(FILE, request)));
    expect(new Set(reports.map(({ report }) => `${report.id} ${report.confirmation.id}`)).size).toBe(1);
    expect(await countOf('09990003')).toBe(1);
    expect((await refusals({ ...request, input: LONG_FORM }))[0].code).toBe('IDEMPOTENCY_KEY_REUSED');
    await (await docket.withKey(['REPORTS_FILE'])).mutate(FILE, request);
    expect(await countOf('09990003')).toBe(2);
  });

  test("an admin's filing goes in the audit log, as does their sign-in; a key's does not", async () => {
    const admitted = await visitor.fetch((await docket.cli(['login'])).stdout.trim());
    const admin = docket.client({ cookie: admitted.headers.get('set-cookie').split(';')[0] });
    const { id } = await file(admin, '09990010');
    await file(docket, '09990010');
    const { auditLog } = await docket.query('{ auditLog(first: 2) { nodes { actorName action subject } } }');
    expect(auditLog.nodes).toEqual([
      { actorName: 'Admin (sign-in link)', action: 'reportFile', subject: id },
      { actorName: 'Admin (sign-in link)', action: 'staffSignIn', subject: 'role: ADMIN' },
    ]);
  });

  test('needs a sign-in or the permission', async () => {
    expect(codeOf(await visitor.request(FILE, filing('09990001')))).toBe('UNAUTHENTICATED');
    expect(codeOf(await (await docket.withKey(['REPORTS_READ'])).request(FILE, filing('09990001')))).toBe('FORBIDDEN');
  });

  test("only the filer and staff see the confirmation, and viewers do not see the filer's address", async () => {
    const [filer, other, viewer] = await Promise.all(
      [['REPORTS_FILE'], ['REPORTS_FILE'], ['REPORTS_READ']].map((p) => docket.withKey(p)),
    );
    const { id } = await file(filer, '09990004', SHORT_FORM, { email: 'private@example.com' });
    const seen = await Promise.all(
      [filer, docket, viewer, other, visitor].map((client) => read(client, id, 'filerEmail confirmation { id }')),
    );
    expect(seen.map(({ filerEmail }) => filerEmail)).toEqual([
      'private@example.com',
      'private@example.com',
      null,
      null,
      null,
    ]);
    expect(seen.map(({ confirmation }) => confirmation !== null)).toEqual([true, true, true, false, false]);
  });

  test("the filer's address is purged, and the report stays", async () => {
    const { id } = await file(docket, '09990004', SHORT_FORM, { email: 'old@example.com' });
    const recent = await file(docket, '09990004', SHORT_FORM, { email: 'new@example.com' });
    await docket.sql(`update docket.report_filers set filed_at = now() - interval '91 days' where report_id = $1`, [
      id,
    ]);
    await docket.runJob('reports-purge');
    await eventually(async () => expect(await read(docket, id, 'filerEmail')).toEqual({ filerEmail: null }));
    expect(await read(docket, recent.id, 'filerEmail')).toEqual({ filerEmail: 'new@example.com' });
  });
});

describe('archiving', () => {
  const post = (path, token, body = undefined) =>
    visitor.fetch(path, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });

  test('a refiling supersedes the earlier report, until it is archived', async () => {
    const first = await file(docket, '09990005');
    const watch = await docket.subscribe(`subscription { reportChanged(id: "${first.id}") { report { superseded } } }`);
    const second = await file(docket, '09990005', LONG_FORM);
    await file(docket, '09990005', { ...SHORT_FORM, startDate: '2023-07-01', endDate: '2023-12-31' });
    await watch.until(({ report }) => report.superseded);
    expect(await read(visitor, first.id, 'supersededBy { id superseded }')).toEqual({
      supersededBy: { id: second.id, superseded: false },
    });

    await docket.mutate(
      'mutation ($id: ID!) { reportArchive(id: $id, comment: "Filed in error") { userErrors { code } } }',
      second,
    );
    await watch.until(({ report }) => !report.superseded);
    expect(await read(visitor, second.id, 'id')).toBeNull();
    expect(await countOf('09990005')).toBe(2);
    expect(await (await visitor.fetch('/export/csv/')).text()).not.toContain(`\n${second.id},Regime`);
    expect(codeOf(await visitor.request('{ reports(archived: true) { totalCount } }'))).toBe('UNAUTHENTICATED');
    expect((await docket.query('{ reports(archived: true) { nodes { id } } }')).reports.nodes).toEqual([
      { id: second.id },
    ]);

    await docket.mutate('mutation ($id: ID!) { reportRestore(id: $id) { userErrors { code } } }', second);
    expect((await read(docket, second.id, 'comments { action comment }')).comments).toEqual([
      { action: 'ARCHIVED', comment: 'Filed in error' },
      { action: 'RESTORED', comment: null },
    ]);
  });

  test('each earlier report is told of a refiling, even with an archived one between them', async () => {
    const first = await file(docket, '09990009');
    const second = await file(docket, '09990009');
    await docket.mutate('mutation ($id: ID!) { reportArchive(id: $id) { userErrors { code } } }', second);
    const watch = await docket.subscribe(
      `subscription { reportChanged(id: "${first.id}") { report { supersededBy { id } } } }`,
    );
    await watch.until(({ report }) => report.supersededBy === null);
    const third = await file(docket, '09990009');
    await watch.until(({ report }) => report.supersededBy?.id === third.id);
  });

  test('the REST routes answer with each status, and an unsent confirmation is cancelled', async () => {
    notify.inject({
      to: 'late@example.com',
      reply: { status: 429, type: 'RateLimitError', message: 'Exceeded rate limit' },
    });
    const { id, confirmation } = await file(docket, '09990006', SHORT_FORM, { email: 'late@example.com' });
    const watch = await docket.subscribe(
      `subscription { messageChanged(id: "${confirmation.id}") { message { status attempts { error } } } }`,
    );
    await watch.until(({ message }) => message.attempts.length > 0);
    const note = JSON.stringify({ timestamp: '2024-07-01T10:00:00', comment: 'Duplicate' });
    const statuses = [];
    for (const [path, token, body] of [
      [`${id}/archive`, 'wrong', note],
      [`${id}/archive`, 'archive-token', '{"timestamp":"yesterday"}'],
      [`${id}/archive`, 'archive-token', '{"timestamp":"-010000-01-01"}'],
      [`${id}/unarchive`, 'archive-token', note],
      [`${id}/archive`, 'archive-token', note],
      [`${id}/archive`, 'archive-token', note],
      ['999999/archive', 'archive-token', note],
      ['x/archive', 'archive-token', note],
      [`${id}/unarchive`, 'archive-token'],
    ]) {
      statuses.push((await post(`/reports/${path}`, token, body)).status);
    }
    expect(statuses).toEqual([401, 400, 400, 409, 204, 409, 404, 404, 204]);
    expect((await read(docket, id, 'comments { at author }')).comments[0]).toEqual({
      at: '2024-07-01T09:00:00.000Z',
      author: 'API_TOKEN',
    });
    await watch.until(({ message }) => message.status === 'CANCELLED');
  });
});

test('the overview counts filings and checks Companies House', async () => {
  const { throughput, connections } = await docket.query(
    '{ throughput { name hours { count } } connections { name state } }',
  );
  const hours = throughput.find(({ name }) => name === 'Reports filed').hours;
  const [{ filed }] = await docket.sql('select count(*)::int as filed from docket.reports');
  expect(hours.reduce((sum, { count }) => sum + count, 0)).toBe(filed);
  expect(connections).toContainEqual({ name: 'Companies House', state: 'UP' });
});

describe('lists', () => {
  test("a company's reports page by latest period, with cursors or by number", async () => {
    for (const year of [2020, 2022, 2021]) {
      await file(docket, '09990007', {
        ...SHORT_FORM,
        financialYearStart: null,
        startDate: `${year}-01-01`,
        endDate: `${year}-06-30`,
      });
    }
    const page = async (args) =>
      (
        await visitor.query(
          `{ company(number: "9990007") { reports(${args}) { nodes { endDate } pageInfo { endCursor hasNextPage } } } }`,
        )
      ).company.reports;
    const first = await page('first: 2');
    expect(first.nodes).toEqual([{ endDate: '2022-06-30' }, { endDate: '2021-06-30' }]);
    const rest = await page(`after: "${first.pageInfo.endCursor}"`);
    expect(rest).toMatchObject({ nodes: [{ endDate: '2020-06-30' }], pageInfo: { hasNextPage: false } });
    expect(await page('skip: 2')).toEqual(rest);
  });

  test('reports are found by reference, number or the start of a word', async () => {
    const { id, reference } = await file(docket, '09990001');
    const search = async (text) =>
      (await visitor.query('query ($text: String) { reports(search: $text) { nodes { id } } }', { text })).reports
        .nodes;
    for (const text of [reference, '9990001', 'widg EXAMPLE']) expect(await search(text)).toEqual([{ id }]);
    for (const text of ["' | \\", 'nothing & (like', '!']) expect(await search(text)).toEqual([]);
    const { search: hits } = await docket.query('{ search(text: "widgets") { kind id } }');
    expect(hits).toContainEqual({ kind: 'Report', id });
  });
});

test('MAINTENANCE closes filing and leaves reading open; with no API_TOKEN the archive routes are off', async () => {
  const request = filing('09990008');
  const { report } = await docket.mutate(FILE, request);
  const closed = await docket.another({ MAINTENANCE: 'true', API_TOKEN: '' }, ['--role', 'api']);
  try {
    expect((await closed.query(FILE, filing('09990008'))).reportFile.userErrors[0].code).toBe('UNAVAILABLE');
    expect((await closed.mutate(FILE, request)).report.id).toBe(report.id);
    expect((await closed.client().fetch('/oauth2/sign-in?company=09990008')).status).toBe(503);
    expect((await closed.fetch(`/reports/${report.id}/archive`, { method: 'POST' })).status).toBe(503);
    expect(await read(closed.client(), report.id, 'id')).toEqual({ id: report.id });
  } finally {
    await closed.stop();
  }
});
