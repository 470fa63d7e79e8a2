import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { PRINTER, INVALID_INSTRUCTIONS } from '../../src/domain/printing/topology.js';
import { Broker } from '../../src/gateways/amqp/broker.js';
import { declare } from '../../src/gateways/amqp/topology.js';
import { person, plansApi } from '../plans/support.js';
import { request } from '../printing/samples.js';
import { printingApi } from '../printing/support.js';
import { FILE, filing, LONG_FORM, REGIME_3_FORM, SHORT_FORM, signIn, startFiling } from '../reports/support.js';
import { eventually } from '../support/eventually.js';
import { createVhost, freePort } from '../support/servers.js';

let filingOffice, docket, plans, printing, plan;
beforeAll(async () => {
  const unused = 'http://127.0.0.1:9';
  filingOffice = await startFiling({
    SERVICE_NAME: 'example',
    FILING_SITE: 'true',
    RECORDS_PORT: String(await freePort()),
    AMQP_URL: await createVhost(),
    CASE_SERVICE_URL: unused,
    EXERCISE_SERVICE_URL: unused,
    SURVEY_SERVICE_URL: unused,
  });
  ({ docket } = filingOffice);
  [plans, printing] = [plansApi(docket), printingApi(docket)];
  plan = await plans.plan();
});
afterAll(() => filingOffice.stop());

const text = (length) => 'x'.repeat(length);
const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const uuids = (length) => list(length, () => randomUUID());
const ask = (query, variables = {}) => docket.request(query, variables);
/** `types` declares the variables, and `call` is the field with its arguments. */
const mutate = (types, call, variables) => ask(`mutation (${types}) { ${call} { userErrors { message } } }`, variables);
const fileReport = (input, more = {}) => ask(FILE, filing('09990001', input, more));
const nest = (depth, wrap, core) => list(depth, () => wrap).reduce((inner, around) => around(inner), core);
const filter = (values = ['a']) => ({ field: 'region', values });

async function correct(changes) {
  const letter = request({ actionType: 'UNMAPPED' });
  await printing.submit(letter);
  await printing.jobEnd((await printing.run()).id);
  const call = `printRequestCorrect(actionId: "${letter.actionId}", changes: $changes)`;
  return mutate('$changes: [PrintRequestFieldInput!]!', call, { changes });
}

test.each([
  [
    'the depth of an operation',
    () => ask(`{ actions(first: 1) { nodes { ${nest(6, (inner) => `case { actions { ${inner} } }`, 'id')} } } }`),
    'the limit is 12',
  ],
  [
    'a key’s name',
    () =>
      mutate('$name: String!', 'apiKeyCreate(input: { name: $name, permissions: [RECORDS_READ] })', {
        name: text(101),
      }),
    '1 to 100 characters',
  ],
  ['an idempotency key', () => fileReport(SHORT_FORM, { key: text(201) }), '1 to 200 characters'],
  ['instructions in one call', () => printing.submit(list(10_001, () => '')), 'at most 10000'],
  ['an instruction', () => printing.submit(request({ iac: text(262_144) })), 'over 262144 characters'],
  ['an instruction’s depth', () => printing.submit(nest(17, (inner) => `<a>${inner}</a>`, '')), 'over 16 deep'],
  ['a template', () => printing.saveTemplate('a', { content: text(10_001) }), '1 to 10000 characters'],
  ['a template’s header', () => printing.saveTemplate('a', { content: 'a', header: text(10_001) }), 'at most 10000'],
  ['a template’s name', () => printing.saveTemplate(text(101), { content: 'a' }), '1 to 100 characters'],
  [
    'a template’s depth',
    () => printing.saveTemplate('a', { content: `{{ iac${' | trim'.repeat(101)} }}` }),
    'too deeply',
  ],
  ['corrections to a letter', () => correct(list(101, () => ({ name: 'iac', value: 'a' }))), 'at most 100'],
  ['a corrected value', () => correct([{ name: 'iac', value: text(10_001) }]), 'at most 10000'],
  [
    'letters in one call',
    () => mutate('$ids: [ID!]', 'printRequestsCancel(actionIds: $ids)', { ids: uuids(10_001) }),
    '1 to 10000',
  ],
  [
    'e-mails in one call',
    () => mutate('$ids: [ID!]', 'messagesCancel(ids: $ids)', { ids: uuids(10_001) }),
    'at most 10000',
  ],
  ['a retention preview', () => ask('{ retentionPreview(days: 367) { __typename } }'), '0 to 366'],
  ['a company search', () => ask(`{ companies(search: "${text(201)}") { totalCount } }`), '200 characters'],
  ['a reporting period', () => fileReport({ ...SHORT_FORM, endDate: '2025-06-30' }), /(2|two) years/],
  ['days in a report', () => fileReport({ ...LONG_FORM, averageDaysToPay: 3651 }), /3,?650/],
  ['pounds in a report', () => fileReport({ ...REGIME_3_FORM, retentionSum: 1e12 + 1 }), /1,?000,?000,?000,?000/],
  ['an answer in a report', () => fileReport({ ...LONG_FORM, terms: text(100_001) }), 'characters'],
  [
    'an answer in a draft',
    () =>
      mutate('$answers: [ReportDraftAnswerInput!]!', 'reportDraftSave(companyNumber: "09990001", answers: $answers)', {
        answers: [{ name: 'terms', text: text(100_001) }],
      }),
    '100,000 characters',
  ],
  [
    'an archive comment',
    () => mutate('$c: String', 'reportArchive(id: 1, comment: $c)', { c: text(10_001) }),
    'at most 10000',
  ],
  ['a plan’s name', () => plans.tryPlan({ name: text(101) }), 'at most 100'],
  ['a plan’s description', () => plans.tryPlan({ description: text(251) }), 'at most 250'],
  [
    'a plan’s selectors',
    () => plans.tryPlan({ selectors: list(21, (n) => ({ name: `n${n}`, value: 'a' })) }),
    'at most 20',
  ],
  ['a rule’s filters', () => plans.tryRule(plan, { filters: list(21, () => filter()) }), 'at most 20'],
  ['a filter’s values', () => plans.tryRule(plan, { filters: [filter(list(1001, String))] }), '1000'],
  [
    'a plan’s rules',
    async () => {
      const full = await plans.plan();
      const add = (n) => plans.tryRule(full, { name: `Rule ${n}`, triggerAt: '2100-01-01T00:00:00Z' });
      await Promise.all(list(100, add));
      return add(100);
    },
    '100 rules',
  ],
  [
    'an e-mail’s placeholders',
    () => plans.saveType('BSNE', { placeholders: list(51, (n) => ({ name: `n${n}`, field: 'reference' })) }),
    'at most 50',
  ],
  [
    'cases in one call',
    () =>
      plans.upsert(
        plan,
        list(10_001, (n) => ({ reference: String(n) })),
      ),
    /10,?000/,
  ],
  ['a case’s reference', () => plans.upsert(plan, [{ reference: text(1001) }]), 'characters'],
  [
    'a case’s value',
    () => plans.upsert(plan, [person('a', { attributes: { note: text(1001) } })]),
    /1,?000 characters/,
  ],
  [
    'a case’s attributes',
    () => plans.upsert(plan, [person('a', { attributes: Object.fromEntries(list(201, (n) => [`n${n}`, 'a'])) })]),
    '200 different attributes',
  ],
  [
    'a row of a CSV file',
    () =>
      ask(
        'mutation ($plan: ID!, $csv: String!) { casesImport(actionPlanId: $plan, csv: $csv) { caseImport { problems { message } } } }',
        { plan, csv: `reference\n${text(2 ** 21)}\n` },
      ),
    '1 MB',
  ],
  ['actions in one call', () => plans.retry(uuids(1001)), 'at most 1000'],
  [
    'case notifications in one call',
    () => mutate('$xml: [String!]!', 'caseNotificationsSubmit(xml: $xml)', { xml: list(1001, String) }),
    '1000',
  ],
])('%s is limited, and the refusal says so', async (_, attempt, message) => {
  expect(JSON.stringify(await attempt())).toMatch(message);
});

test.each([
  ['headers', 431, () => docket.fetch('/graphql', { headers: { 'x-long': text(17_000) } })],
  [
    'a delivery receipt',
    413,
    () =>
      docket.fetch('/webhooks/notify', {
        method: 'POST',
        headers: { authorization: `Bearer ${docket.env.GOVNOTIFY_RECEIPT_TOKEN}`, 'content-type': 'application/json' },
        body: JSON.stringify(text(17_000)),
      }),
  ],
  [
    'part of a REST path',
    400,
    () => docket.fetch(`http://127.0.0.1:${docket.env.RECORDS_PORT}/saved_applications/${text(4097)}`),
  ],
])('the size of %s is limited, with status %d', async (_, status, attempt) => {
  expect((await attempt()).status).toBe(status);
});

test.each([
  ['a form on the site', '/sign-out', 2 * 1024 * 1024],
  ['an archive note', '/reports/1/archive', 64 * 1024],
])('%s that is too large is told its own limit', async (_, path, limit) => {
  // Only declared: a client that is still sending when the connection closes may miss the answer.
  const headers = { 'content-length': limit + 1, 'content-type': 'application/x-www-form-urlencoded' };
  const [response] = await once(httpRequest(docket.url + path, { method: 'POST', headers }).end(), 'response');
  expect([response.statusCode, await readText(response)]).toEqual([413, expect.stringContaining(`${limit} bytes`)]);
});

test('the address to return to after sign-in may be 2,000 characters, once encoded', async () => {
  const longest = `${docket.url}/`.padEnd(2000, 'x');
  const { response } = await signIn(docket, '09990001', { returnTo: longest });
  expect(response.headers.get('location')).toBe(longest);

  for (const address of [`${longest}x`, `/${'€'.repeat(250)}`]) {
    const refused = await docket.fetch(`/oauth2/sign-in?company=09990001&return_to=${address}`);
    expect([refused.status, await refused.text()]).toEqual([400, expect.stringContaining('at most 2000 characters')]);
  }
});

test('a line that is too long holds only its letter', async () => {
  const [long, short] = [request({ iac: text(20_001) }), request()];
  await printing.store(long, short);
  expect(await printing.letter(long.actionId)).toMatchObject({ holdReason: expect.stringContaining('over 20000') });
  expect(await printing.letter(short.actionId)).toMatchObject({ status: 'EXPORTED' });
});

test('an AMQP message that is too large goes to the invalid queue with the reason', async () => {
  const broker = new Broker(docket.env.AMQP_URL);
  await broker.publish([{ route: PRINTER, contentType: 'application/xml', messageId: '1', body: text(2 ** 20 + 1) }]);
  const { channel, close } = await broker.open();
  await declare(channel, INVALID_INSTRUCTIONS);
  const reason = await eventually(
    async () => (await channel.get(INVALID_INSTRUCTIONS.queue)).properties.headers['x-docket-reason'],
  );
  await Promise.all([close(), broker.close()]);
  expect(reason).toBe('The message is over 1 MB');
});
