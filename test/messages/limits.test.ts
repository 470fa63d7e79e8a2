import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Environment } from '../../src/config/environment.js';
import { readMessagesSettings } from '../../src/config/messages.js';
import { startNotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { clearOfMidnight } from '../support/calendar.js';
import { eventually } from '../support/eventually.js';
import { gate, openPostRoom } from './post-room.js';

describe('two workers', () => {
  const limits = { GOVNOTIFY_RATE_LIMIT: '600', GOVNOTIFY_DAILY_LIMIT: '200', GOVNOTIFY_CONCURRENCY: '8' };
  let room;
  let second;
  beforeAll(async () => {
    room = await openPostRoom(limits, { perMinute: 600 });
    second = await room.docket.another({}, ['--role', 'worker']);
  });
  afterEach(() => room.reset());
  afterAll(() => Promise.all([second.stop(), room.close()]));

  const sentOf = (ids) => ids.flatMap(room.copiesOf).length;
  const usedToday = async () => (await room.docket.query('{ messageSending { usedToday } }')).messageSending.usedToday;

  test('a confirmation passes bulk mail that fills every slot', async () => {
    const replies = gate();
    room.notify.inject({ ...replies, times: 16 });
    const bulk = await room.enqueueMany(40, { kind: 'BULK' });
    await room.notify.waitForEmails(16);
    await room.until(await room.enqueue(), 'SENT');
    expect(sentOf(bulk)).toBe(16);
    replies.open();
    await room.notify.waitForEmails(41);
    await room.until(bulk.at(-1), 'SENT');
  });

  test('share one rate limit', async () => {
    const bucket = `(name, tokens, refilled_at) values ('notify', 15, now()) returning refilled_at as start`;
    const [{ start }] = await room.docket.sql(`insert into docket.token_buckets ${bucket}`);
    const before = room.notify.emails.length;
    await room.enqueueMany(20, { kind: 'BULK' });
    const emails = (await room.notify.waitForEmails(before + 20)).slice(before);
    // Bulk mail leaves 10 tokens alone, so it has 5 at once and then 10 a second.
    emails.forEach(({ acceptedAt }, index) =>
      expect(index + 1).toBeLessThanOrEqual(5 + (acceptedAt - start + 1) / 100),
    );
    await room.until(emails.at(-1).reference, 'SENT');
  });

  test('bulk mail stops at 95% of the day, confirmations at 100%, and both go on the next day', async () => {
    await clearOfMidnight('UTC');
    await room.docket.sql(`insert into docket.message_days values ((now() at time zone 'UTC')::date, 180, 0)`);
    await room.until(await room.enqueue({ recipient: 'refused, so not counted' }), 'FAILED');
    const bulk = await room.enqueueMany(15, { kind: 'BULK' });
    await eventually(() => expect(sentOf(bulk)).toBe(10));
    const confirmations = await room.enqueueMany(15);
    await eventually(() => expect(sentOf(confirmations)).toBe(10));
    expect([sentOf(bulk), await usedToday()]).toEqual([10, 200]);

    await room.docket.sql('update docket.message_days set day = day - 1');
    await room.wake();
    await eventually(() => expect(sentOf([...bulk, ...confirmations])).toBe(30));
  });
});

describe('other set-ups', () => {
  test('in production, a team-only key pauses sending', async () => {
    const room = await openPostRoom({ NODE_ENV: 'production' });
    const message = 'Can’t send to this recipient using a team-only API key';
    room.notify.inject({ reply: { status: 400, type: 'BadRequestError', message } });
    const { status } = await room.attempted(await room.enqueue());
    const { messageSending } = await room.docket.query('{ messageSending { pauses { cause } } }');
    await room.close();
    expect([status, messageSending.pauses]).toEqual(['PENDING', [{ cause: 'MISCONFIGURATION' }]]);
  });

  test('with no Notify settings a message waits; with Notify down it is retried without doubt', async () => {
    const room = await openPostRoom({
      GOVNOTIFY_API_KEY: '',
      GOVNOTIFY_BASE_URL: '',
      GOVNOTIFY_TEMPLATE_ID: '',
      GOVNOTIFY_RECEIPT_TOKEN: '',
    });
    const id = await room.enqueue();
    const { messageSending } = await room.docket.query('{ messageSending { configured } }');
    const receipt = await room.docket.fetch('/webhooks/notify', { method: 'POST' });
    const waiting = await room.read(id);

    const gone = await startNotifyStandIn();
    const { env } = gone;
    await gone.close();
    const worker = await room.docket.another(env, ['--role', 'worker']);
    const tried = await room.attempted(id);
    await Promise.all([worker.stop(), room.close()]);

    expect([messageSending.configured, receipt.status]).toEqual([false, 503]);
    expect(waiting).toMatchObject({ status: 'PENDING', attempts: [] });
    expect(tried).toMatchObject({
      status: 'PENDING',
      doubtSince: null,
      reason: 'Could not reach Notify (ECONNREFUSED)',
    });
  });

  test.each([
    [{ GOVNOTIFY_API_KEY: 'c0f1a3ed-0000-4000-8000-000000000001' }, 'must be a whole Notify key'],
    [{ GOVNOTIFY_BASE_URL: 'http://127.0.0.1:1' }, 'GOVNOTIFY_API_KEY is required'],
    [{ GOVNOTIFY_RECEIPT_TOKEN: 'short' }, 'at least 10 characters'],
    [{ GOVNOTIFY_TIMEOUT_MS: '60000' }, 'GOVNOTIFY_TIMEOUT_MS'],
  ])('%j refuses to start', (variables, problem) => {
    const env = new Environment(variables, 'deployed');
    readMessagesSettings(env);
    expect(() => env.finish()).toThrow(problem);
  });
});
