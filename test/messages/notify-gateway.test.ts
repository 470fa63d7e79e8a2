import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { AxiosError } from 'axios';
import { classify } from '../../src/gateways/notify/failure.js';
import { Notify } from '../../src/gateways/notify/notify.js';
import { startNotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { errorTable } from './error-table.js';

let standIn;
let notify;

const connect = (settings = {}) =>
  new Notify({
    baseUrl: standIn.url,
    apiKey: standIn.env.GOVNOTIFY_API_KEY,
    timeoutMs: 10_000,
    ...settings,
  });

const email = (changes = {}) => ({
  reference: randomUUID(),
  templateId: randomUUID(),
  recipient: 'ada@example.com',
  personalisation: { name: 'Ada' },
  untrustedKeys: [],
  ...changes,
});

const send = (changes = {}, through = notify) => through.send(email(changes), () => true);

beforeEach(async () => {
  standIn = await startNotifyStandIn({ deliveryMs: null });
  notify = connect();
});

afterEach(() => standIn.close());

describe('sending', () => {
  test('an accepted e-mail can be found by its reference, and no other can', async () => {
    const { value } = await send({ reference: 'one' });
    expect(value).toMatchObject({ id: standIn.emails[0].id, body: 'name: Ada' });
    expect(await notify.find('one')).toEqual({ value: [value] });
    expect(await notify.find('on')).toEqual({ value: [] });
  });

  test('the same reference sends again', async () => {
    const first = await send({ reference: 'one' });
    const second = await send({ reference: 'one' });
    expect((await notify.find('one')).value).toEqual([second.value, first.value]);
  });

  test('only untrusted values lose their links', async () => {
    const { value } = await send({
      personalisation: { name: '[Pay](https://evil.test) a.com', link: 'https://ours.test/1' },
      untrustedKeys: ['name', 'absent'],
    });
    expect(value.body).toBe('name: \\[Pay\\]\\(\\) a. com\nlink: https://ours.test/1');
  });

  test('nothing leaves once permission is withdrawn', async () => {
    expect(await notify.send(email(), () => false)).toBeNull();
    await send();
    expect(standIn.replies).toEqual({ 201: 1 });
  });
});

describe('failures', () => {
  test.each(errorTable)('$status $message is $kind', async ({ kind, ...reply }) => {
    standIn.inject({ reply });
    expect(await send()).toEqual({
      failure: { kind, text: `${reply.status} ${reply.type}: ${reply.message}` },
    });
  });

  test.each([
    ['reset', 'doubtful'],
    ['silence', 'doubtful'],
    [{ status: 502 }, 'doubtful'],
    [{ status: 201 }, 'doubtful'],
    [{ status: 301 }, 'bad-service'],
    [{ status: 429 }, 'rate-limit'],
    [{ status: 400 }, 'unrecognised'],
  ])('%j with no JSON is %s', async (reply, kind) => {
    standIn.inject({ reply });
    const { failure } = await send({}, reply === 'silence' ? connect({ timeoutMs: 50 }) : notify);
    expect(failure.kind).toBe(kind);
  });

  test('a refused connection or an unknown host means that nothing was sent', async () => {
    const gone = await startNotifyStandIn();
    const refused = connect({ baseUrl: gone.url });
    await gone.close();
    expect((await send({}, refused)).failure.kind).toBe('unreachable');
    expect(classify(new AxiosError('getaddrinfo', 'ENOTFOUND')).kind).toBe('unreachable');
  });

  test('a look-up that gets a web page has not found that nothing is there', async () => {
    standIn.inject({ on: 'look-up', reply: { status: 200 } });
    expect((await notify.find('one')).failure).toBeDefined();
  });

  test('an address that Notify quotes is not kept', async () => {
    standIn.inject({ reply: { status: 400, message: 'ada@example.com is odd' } });
    expect((await send()).failure.text).toBe('400 Exception: [address] is odd');
  });
});

describe('the stand-in', () => {
  const refusal = async (...args) => (await send(...args)).failure?.text;

  test('checks the token', async () => {
    const { serviceId, secret } = standIn.key;
    const withKey = (apiKey) => refusal({}, connect({ apiKey }));
    expect(await withKey(`a-${serviceId}-${randomUUID()}`)).toMatch('API key not found');
    expect(await withKey(`a-${randomUUID()}-${secret}`)).toMatch('service not found');
    expect((await fetch(`${standIn.url}/v2/notifications`)).status).toBe(401);
    standIn.behaviour.clockAheadMs = 32_000;
    expect(await refusal()).toMatch('system clock');
  });

  test('checks the address, the template and its placeholders', async () => {
    const [gone, templateId] = [randomUUID(), standIn.env.GOVNOTIFY_TEMPLATE_ID];
    standIn.templates.set(gone, null);
    expect(await refusal({ recipient: 'ada' })).toMatch('email_address Not a valid email address');
    expect(await refusal({ templateId: '1' })).toMatch('template_id is not a valid UUID');
    expect(await refusal({ templateId: gone })).toMatch('Template not found');
    expect(await refusal({ templateId })).toMatch('Missing personalisation: reportid, companyName');
  });

  test('counts invalid sends against the rate, but not look-ups', async () => {
    standIn.behaviour.perMinute = 6;
    await send({ recipient: 'ada' });
    await notify.find('one');
    expect(await refusal()).toBeUndefined();
    expect(await refusal()).toMatch('429 RateLimitError');
  });

  test('has a daily limit', async () => {
    standIn.behaviour.perDay = 1;
    await send();
    expect(await refusal()).toMatch('Exceeded send limits (email: 1) for today');
  });

  test('keeps no record of a smoke test', async () => {
    expect(await refusal({ recipient: 'simulate-delivered@notifications.service.gov.uk' })).toBeUndefined();
    expect(standIn.emails).toEqual([]);
  });

  test('shows what was sent, with markup as text', async () => {
    await send({ personalisation: { name: '<script>' } });
    const page = await (await fetch(standIn.url)).text();
    expect(page).toContain('To ada@example.com');
    expect(page).toContain('name: &lt;script&gt;');
  });
});
