import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { readSettings } from '../../src/config/index.js';
import { eventually } from '../support/eventually.js';
import { authorise, codeOf, FILE, file, filing, signIn, startFiling } from './support.js';

const FRONT_END = 'https://forms.example';
let docket, house, stop, visitor;

beforeAll(async () => {
  const env = {
    CORS_ORIGINS: FRONT_END,
    TRUSTED_PROXIES: '127.0.0.1',
    COMPANIES_HOUSE_TIMEOUT_MS: '5000',
    LOG_LEVEL: 'debug',
  };
  ({ docket, house, stop } = await startFiling(env));
  visitor = docket.client();
});
beforeEach(() => docket.sql('delete from docket.token_buckets'));
afterAll(() => stop());

const SEARCH = `query ($text: String!, $first: Int = 25, $after: String, $skip: Int = 0) {
  companies(search: $text, first: $first, after: $after, skip: $skip) {
    totalCount truncated nodes { number name address } pageInfo { hasNextPage endCursor }
  }
}`;
const search = async (text, more = {}) => (await visitor.query(SEARCH, { text, ...more })).companies;
const lookUp = (client, number) => client.request(`{ company(number: "${number}") { name } }`);
const whoIs = async (client) => (await client.query('{ filer { companyNumber email } }')).filer;

describe('the register', () => {
  test('finds a company by name, or by a number without its zeros, and asks only once', async () => {
    const widgets = [
      { number: '09990001', name: 'Example Widgets Ltd', address: '1 Example Street, Exampleton, EX1 1AA' },
    ];
    expect((await search('9990001', { first: 1 })).nodes).toEqual(widgets);
    expect((await search('example widgets')).nodes).toEqual(widgets);
    const asked = house.requests.length;
    expect((await search(' Example  WIDGETS')).nodes).toEqual(widgets);
    expect((await search(' ')).nodes).toEqual([]);
    expect((await lookUp(visitor, '../../x')).data.company).toBeNull();
    expect(house.requests.length).toBe(asked);
    expect((await lookUp(visitor, '1234')).data.company).toBeNull();
  });

  test('pages through the first 400 hits at any page size, and says that there are more', async () => {
    const numbers = [];
    let page;
    do {
      page = await search('ltd', { first: 73, after: page?.pageInfo.endCursor });
      numbers.push(...page.nodes.map(({ number }) => number));
    } while (page.pageInfo.hasNextPage);
    expect([numbers.length, new Set(numbers).size, page.totalCount, page.truncated]).toEqual([400, 400, 400, true]);
    expect((await search('ltd', { skip: 399 })).nodes.map(({ number }) => number)).toEqual([numbers[399]]);
    expect((await search('ltd', { skip: 5000 })).nodes).toEqual([]);
    for (const bad of [{ first: 0 }, { first: 101 }, { skip: -1 }, { after: 'x' }, { text: 'x'.repeat(201) }]) {
      expect(codeOf(await visitor.request(SEARCH, { text: 'ltd', ...bad }))).toBe('BAD_USER_INPUT');
    }
  });

  test('a stray 502 is tried again', async () => {
    house.inject({ reply: 502, times: 1 });
    expect((await lookUp(visitor, '09990020')).data.company).not.toBeNull();
  });

  test.each([500, 401, 'reset', 'nonsense', 'silence'])(
    'when it gives %s, filed reports stay readable',
    async (reply) => {
      const number = `0888${String(house.requests.length).padStart(4, '0')}`;
      await docket.sql(
        `insert into docket.reports (company_number, company_name, regime, start_date, end_date, answers)
       values ($1, 'As Filed Ltd', 1, '2020-01-01', '2020-06-30', '{}')`,
        [number],
      );
      const heal = house.inject({ reply });
      const [filed, other, refused] = await Promise.all([
        lookUp(visitor, number),
        lookUp(visitor, '09990021'),
        docket.query(FILE, filing('09990021')),
      ]).finally(heal);
      expect(filed.data.company).toEqual({ name: 'As Filed Ltd' });
      expect([codeOf(other), refused.reportFile.userErrors[0].code]).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
    },
  );

  test('after a 429, no instance asks again', async () => {
    const other = await docket.another({}, ['--role', 'api']);
    house.inject({ reply: 429, times: 1 });
    const first = await lookUp(docket, '09990022');
    const asked = house.requests.length;
    const second = await lookUp(other, '09990022').finally(() => other.stop());
    expect([codeOf(first), codeOf(second), house.requests.length]).toEqual(['UNAVAILABLE', 'UNAVAILABLE', asked]);
  });

  test('one visitor cannot use up the allowance, even by forging the forwarded address', async () => {
    const from = (addresses) => docket.client({ 'x-forwarded-for': addresses });
    const answers = await Promise.all(
      Array.from({ length: 40 }, (_, n) => lookUp(from(`10.0.0.${n}, 192.0.2.1`), `099901${10 + n}`)),
    );
    expect(answers.filter((answer) => codeOf(answer) === 'RATE_LIMITED').length).toBeGreaterThanOrEqual(9);
    expect(codeOf(await lookUp(from('192.0.2.2'), '09990199'))).toBeUndefined();
  });

  test('visitors together leave a reserve for filing', async () => {
    await docket.sql(`insert into docket.token_buckets (name, tokens) values ('companies-house', 20)`);
    expect(codeOf(await lookUp(visitor, '09990023'))).toBe('UNAVAILABLE');
    expect((await file(docket, '09990023')).companyNumber).toBe('09990023');
  });
});

describe('signing in', () => {
  test("lets a filer file for that company only, under Companies House's address for them", async () => {
    const filer = await signIn(docket, '9990030', { email: 'real@example.com', returnTo: `${FRONT_END}/next?a=1` });
    expect(filer.response.headers.get('location')).toBe(`${FRONT_END}/next?a=1`);
    expect(filer.response.headers.get('set-cookie')).toContain('HttpOnly');
    const report = await file(filer, '09990030', undefined, { email: 'other@example.com' });
    expect(report.filerEmail).toBe('real@example.com');
    const watch = await filer.subscribe(
      `subscription { messageChanged(id: "${report.confirmation.id}") { message { status } } }`,
    );
    await watch.until(({ message }) => message.status === 'DELIVERED');
    expect(codeOf(await filer.request(FILE, filing('09990031')))).toBe('FORBIDDEN');

    const confirmation = `{ message(id: "${report.confirmation.id}") { status } }`;
    const later = await signIn(docket, '09990030', { email: 'Real@example.com' });
    expect(await later.query(confirmation)).toEqual({ message: { status: 'DELIVERED' } });
    const elsewhere = await signIn(docket, '09990031', { email: 'real@example.com' });
    expect(await elsewhere.query(confirmation)).toEqual({ message: null });

    const colleague = await signIn(docket, '09990030', { email: 'colleague@example.com' });
    expect(await colleague.query(confirmation)).toEqual({ message: null });
    const seen = await colleague.query(`{ report(id: ${report.id}) { filerEmail confirmation { id } } }`);
    expect(seen.report).toEqual({ filerEmail: null, confirmation: null });
  });

  test('the cookie counts from a listed origin and no other', async () => {
    const { headers } = await signIn(docket, '09990030');
    expect(await whoIs(docket.client({ ...headers, origin: FRONT_END }))).not.toBeNull();
    expect(await whoIs(docket.client({ ...headers, origin: 'https://evil.example' }))).toBeNull();
  });

  test.each([
    'https://evil.example/',
    '//evil.example',
    '/\\evil.example',
    `${FRONT_END}.evil.example`,
    'javascript:alert(1)',
    `blob:${FRONT_END}/x`,
  ])('will not return to %s', async (address) => {
    const query = new URLSearchParams({ company: '09990030', return_to: address });
    expect((await visitor.fetch(`/oauth2/sign-in?${query}`)).status).toBe(400);
  });

  test('a callback works once, in time, and only in the browser that began it', async () => {
    const { browser, callback } = await authorise(docket, '09990030');
    const stranger = await authorise(docket, '09990030');
    const forged = callback.replace(/state=[^&]+/, 'state=09990030');
    const statuses = [];
    for (const [client, url] of [
      [visitor, callback],
      [stranger.browser, callback],
      [browser, forged],
      [browser, callback],
      [browser, callback],
    ]) {
      statuses.push((await client.fetch(url)).status);
    }
    await docket.sql('update docket.filer_sign_ins set expires_at = now()');
    statuses.push((await stranger.browser.fetch(stranger.callback)).status);
    expect(statuses).toEqual([403, 403, 403, 302, 403, 403]);
  });

  test('a scope for another company, or one that merely contains this one, is refused', async () => {
    for (const grant of [(scope) => scope.replace('09990030', '09990031'), (scope) => `${scope}1`]) {
      house.identity.grantedScope = grant;
      const filer = await signIn(docket, '09990030').finally(() => (house.identity.grantedScope = (scope) => scope));
      expect(filer.response.headers.get('location')).toContain('sign_in_error=refused');
      expect(await whoIs(filer)).toBeNull();
    }
  });

  test('the front end is told of a cancelled or failed sign-in', async () => {
    expect((await signIn(docket, '09990030', { cancel: 'yes' })).response.headers.get('location')).toContain(
      'sign_in_error=cancelled',
    );
    house.inject({ path: '/oauth2/token', reply: 500, times: 1 });
    expect((await signIn(docket, '09990030')).response.headers.get('location')).toContain('sign_in_error=unavailable');
  });

  test('tokens are encrypted, never logged, refreshed, and checked again on filing', async () => {
    house.identity.tokenSeconds = 20;
    const filer = await signIn(docket, '09990032').finally(() => (house.identity.tokenSeconds = 3600));
    const tokens = [...house.identity.accessTokens.keys(), ...house.identity.refreshTokens.keys()];
    house.identity.accessTokens.clear();
    await file(filer, '09990032');
    const stored = await docket.sql(
      `select s::text, encode(decode(sealed_tokens, 'base64'), 'escape') from docket.filer_sessions s`,
    );
    for (const token of tokens) expect(JSON.stringify(stored) + docket.output).not.toContain(token);

    house.identity.accessTokens.clear();
    expect(codeOf(await filer.request(FILE, filing('09990032')))).toBe('UNAUTHENTICATED');
    expect(await whoIs(filer)).toBeNull();
  });

  test('a session ends after an idle hour, or on signing out, which closes its sockets', async () => {
    const filer = await signIn(docket, '09990033');
    const idle = (minutes) =>
      docket.sql(`update docket.filer_sessions set last_seen_at = last_seen_at - make_interval(mins => $1)`, [minutes]);
    for (const [minutes, alive] of [
      [59, true],
      [59, true],
      [61, false],
    ]) {
      await idle(minutes);
      expect((await whoIs(filer)) !== null).toBe(alive);
    }
    const again = await signIn(docket, '09990033');
    const { confirmation } = await file(again, '09990033');
    const watch = await again.subscribe(`subscription { messageChanged(id: "${confirmation.id}") { resync } }`);
    await again.mutate('mutation { filerSignOut { userErrors { code } } }');
    expect(await watch.closed).toBe(4403);
  });

  test('half a configuration refuses to start', () => {
    const base = { DATABASE_URL: 'postgres://127.0.0.1/x', REDIS_URL: 'redis://127.0.0.1' };
    expect(() =>
      readSettings({ ...base, OAUTH2_CLIENT_ID: 'id', API_HOST: 'http://identity.example' }, 'deployed'),
    ).toThrow(/COMPANIES_HOUSE_API_KEY[^]*API_HOST[^]*OAUTH2_CLIENT_SECRET[^]*CRYPTO_SECRET/);
    expect(readSettings(base, 'deployed').reports).toMatchObject({
      signIn: undefined,
      register: undefined,
      site: undefined,
    });
  });
});

describe('drafts', () => {
  const DRAFT = 'id sections { key complete questions { name text error } }';
  const draftOf = (client, company) => client.request(`{ reportDraft(companyNumber: "${company}") { ${DRAFT} } }`);
  const save = async (client, company, typed) => {
    const answers = Object.entries(typed).map(([name, text]) => ({ name, text }));
    const mutation = `mutation ($company: String!, $answers: [ReportDraftAnswerInput!]!) {
      reportDraftSave(companyNumber: $company, answers: $answers) { reportDraft { ${DRAFT} } userErrors { code } } }`;
    return (await client.mutate(mutation, { company, answers })).reportDraft;
  };
  const fileDraft = async (client, company, key) =>
    (
      await client.query(`mutation { reportDraftFile(companyNumber: "${company}", idempotencyKey: "${key}",
      answers: [{ name: "confirmedBy", text: "A Director" }, { name: "confirmed", text: "yes" }]) { report { id } userErrors { field } } }`)
    ).reportDraftFile;

  test('keep what was typed across sign-ins, for that filer alone, and file once', async () => {
    const first = await signIn(docket, '09990040');
    const saved = await save(first, '09990040', {
      startDate: '1/1/23',
      endDate: '31/6/23',
      hasQualifyingContracts: 'no',
    });
    expect(saved.sections.map(({ key, complete }) => [key, complete])).toEqual([
      ['period', false],
      ['contracts', true],
      ['payment-codes', false],
      ['declaration', false],
    ]);
    expect(saved.sections[0].questions[2]).toEqual({
      name: 'endDate',
      text: '31/6/23',
      error: 'Reporting period end date must be a real date',
    });
    expect(codeOf(await draftOf(await signIn(docket, '09990041'), '09990040'))).toBe('FORBIDDEN');
    expect(
      (await draftOf(await signIn(docket, '09990040', { email: 'b@example.com' }), '09990040')).data.reportDraft.id,
    ).toBeNull();

    const filer = await signIn(docket, '09990040');
    expect((await fileDraft(filer, '09990040', saved.id)).userErrors).toEqual([
      { field: ['answers', 'endDate'] },
      { field: ['answers', 'paymentCodes'] },
    ]);
    await save(filer, '09990040', { endDate: '30/6/23', paymentCodes: 'no' });
    const attempts = await Promise.all(['a', 'b'].map((key) => fileDraft(filer, '09990040', key)));
    const winner = attempts.findIndex(({ report }) => report);
    expect(attempts.filter(({ report }) => report)).toHaveLength(1);
    expect(await fileDraft(filer, '09990040', 'ab'[winner])).toEqual(attempts[winner]);
    expect((await draftOf(filer, '09990040')).data.reportDraft.id).toBeNull();
  });

  test('expire, and refuse unknown fields and vast answers', async () => {
    await expect(save(docket, '09990042', { colour: 'red' })).rejects.toThrow('INVALID');
    await expect(save(docket, '09990042', { terms: 'a'.repeat(100_001) })).rejects.toThrow('TOO_LARGE');
    await save(docket, '09990042', { startDate: '1/1/23' });
    await docket.sql(`update docket.report_drafts set saved_at = now() - interval '91 days'`);
    expect((await draftOf(docket, '09990042')).data.reportDraft.id).toBeNull();
    await docket.runJob('reports-purge');
    await eventually(async () => expect(await docket.sql('select from docket.report_drafts')).toEqual([]));
  });
});
