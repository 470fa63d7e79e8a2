import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Courier } from '../../src/domain/messages/courier.js';
import { Notify } from '../../src/gateways/notify/notify.js';
import { eventually } from '../support/eventually.js';
import { rowsOf } from './error-table.js';
import { errorsOf, gate, openPostRoom, TEMPLATE } from './post-room.js';

let room;
let notify;
let docket;
beforeAll(async () => {
  room = await openPostRoom({ GOVNOTIFY_TIMEOUT_MS: '8000' });
  ({ notify, docket } = room);
});
afterEach(() => room.reset());
afterAll(() => room.close());

describe('a doubtful send', () => {
  const replies = [...rowsOf('doubtful'), { status: 502 }, 'reset'];

  test.each([...replies, 'silence'])('that Notify took is not sent again: %j', async (reply) => {
    const { id, doubtSince, nextAttemptAt } = await room.meet({ accept: true, reply });
    expect(new Date(nextAttemptAt) - new Date(doubtSince)).toBeGreaterThan(31_000);
    await room.hurry(id);
    const { notifyId } = await room.until(id, 'SENT');
    expect(room.copiesOf(id)).toMatchObject([{ id: notifyId }]);
  });

  test.each(replies)('that Notify did not take is sent again: %j', async (reply) => {
    const { id } = await room.meet({ reply });
    await room.hurry(id);
    expect(errorsOf(await room.until(id, 'SENT'))).toEqual([expect.any(String), null]);
    expect(room.copiesOf(id)).toHaveLength(1);
  });

  test.each([
    { status: 404, type: 'NoResultFound', message: 'No result found' },
    { status: 500 },
    { status: 200 },
    'reset',
  ])('stays in doubt when the look-up fails: %j', async (reply) => {
    const { id, doubtSince } = await room.meet({ reply: 'reset' });
    notify.inject({ on: 'look-up', reply });
    await room.hurry(id);
    const message = await room.attempted(id, 2);
    expect(message).toMatchObject({ status: 'PENDING', doubtSince });
    expect(room.secondsUntil(message.nextAttemptAt)).toBeGreaterThan(30);
    expect(room.copiesOf(id)).toEqual([]);
  });

  test('takes its ending from the look-up when the receipt was missed', async () => {
    const { id } = await room.meet({ accept: true, reply: 'reset' });
    room.copiesOf(id)[0].status = 'permanent-failure';
    await room.hurry(id);
    expect((await room.until(id, 'FAILED')).reason).toMatch('does not exist');
  });

  test('older than Notify’s records waits for a person to accept the risk', async () => {
    const { id } = await room.meet({ reply: 'reset' });
    await docket.sql(`update docket.messages set doubt_since = now() - interval '8 days' where id = $1`, [id]);
    await room.hurry(id);
    await room.until(id, 'HELD');

    expect(await docket.mutate(`mutation { messagesRetry(ids: ["${id}"]) { count } }`)).toEqual({ count: 0 });
    const retry = (again) =>
      docket.mutate(`mutation { messageRetry(id: "${id}", sendAgain: ${again}) { userErrors { code } } }`);
    await expect(retry(false)).rejects.toThrow('CONFIRMATION_REQUIRED');
    await retry(true);
    await room.until(id, 'SENT');
  });

  test('keeps its wait when an admin retries it', async () => {
    const { id, nextAttemptAt } = await room.meet({ accept: true, reply: 'reset' });
    const { message } = await docket.mutate(`mutation { messageRetry(id: "${id}") { message { nextAttemptAt } } }`);
    expect(message).toEqual({ nextAttemptAt });
  });
});

test('any run of passing faults ends in exactly one e-mail', async () => {
  const fault = fc.record({ accept: fc.boolean(), reply: fc.constantFrom('reset', { status: 500 }, { status: 201 }) });
  const runs = fc.sample(fc.array(fault, { maxLength: 4 }), { seed: 4, numRuns: 40 });
  const drafts = runs.map(() => room.draft());
  runs.forEach((faults, index) => faults.forEach((each) => notify.inject({ ...each, to: drafts[index].recipient })));
  notify.inject({ on: 'look-up', times: 25, reply: { status: 503 } });

  const ids = await room.transaction((tx) => room.outbox.enqueue(tx, drafts));
  await eventually(async () => {
    await room.skipWaits();
    expect(await docket.sql(`select from docket.messages where id = any($1) and status <> 'SENT'`, [ids])).toEqual([]);
  });
  expect(ids.map((id) => room.copiesOf(id).length)).toEqual(ids.map(() => 1));
});

describe('a lost lease', () => {
  const inDoubt = ({ doubtSince }) => doubtSince !== null;

  test('leads to a wait and a look-up, and its late holder changes nothing', async () => {
    const reply = gate();
    notify.inject({ ...reply, accept: true, reply: rowsOf('bad-message')[0] });
    const id = await room.enqueue();
    await reply.reached;
    await room.hurry(id);
    expect(room.secondsUntil((await room.until(id, inDoubt)).nextAttemptAt)).toBeGreaterThan(31);

    reply.open();
    await room.hurry(id);
    await room.until(id, 'SENT');
    expect(room.copiesOf(id)).toHaveLength(1);
  });

  test('stops a worker that stalled after its claim from sending', async () => {
    const id = await room.enqueue({ holdReason: 'For now' });
    const settings = { baseUrl: notify.url, apiKey: notify.env.GOVNOTIFY_API_KEY, timeoutMs: 20_000 };
    const courier = new Courier(
      { settings: { messages: { notify: settings } } },
      new Notify(settings),
      null,
      room.contents,
    );
    const lease = { row: { id, template_id: TEMPLATE } };
    await courier.handle(lease, Date.now() - 11_000);
    expect(room.copiesOf(id)).toEqual([]);
    await courier.handle(lease, Date.now());
    expect(room.copiesOf(id)).toHaveLength(1);
  });

  test('is as old as the lease, however long Docket was down', async () => {
    const id = await room.enqueue({ holdReason: 'For now' });
    await docket.sql(
      `update docket.messages set status = 'PENDING', lease = gen_random_uuid(), due_at = now() - interval '8 days' where id = $1`,
      [id],
    );
    await room.wake();
    await room.until(id, inDoubt);
    await room.hurry(id);
    await room.until(id, 'HELD');
    expect(room.copiesOf(id)).toEqual([]);
  });
});

test('after a restore, what went out since the backup is not sent again', async () => {
  expect((await docket.cli(['hold'])).code).toBe(0);
  const [gone, waiting] = await room.enqueueMany(2);
  const releasedSince = await room.enqueue({ holdReason: 'For now' });
  for (const reference of [gone, releasedSince]) {
    notify.accept(JSON.stringify({ reference, email_address: 'ada@example.com', template_id: TEMPLATE }));
  }

  await docket.mutate('mutation { restoreHoldRelease { userErrors { message } } }');
  await docket.mutate(`mutation { messageRetry(id: "${releasedSince}") { userErrors { message } } }`);
  await room.skipWaits();
  for (const id of [gone, waiting, releasedSince]) {
    await room.until(id, 'SENT');
    expect(room.copiesOf(id)).toHaveLength(1);
  }
});

describe('withdrawal', () => {
  const withdraw = (source) => room.transaction((tx) => room.outbox.withdraw(tx, source.type, [source.id], 'Answered'));
  const newSource = () => ({ type: 'ACTION', id: randomUUID() });

  test('cancels what is unsent, and nothing else', async () => {
    const source = newSource();
    const { id: sent } = await room.until(await room.enqueue({ source }), 'SENT');
    await docket.mutate('mutation { messageSendingPause { userErrors { code } } }');
    const unsent = [await room.enqueue({ source }), await room.enqueue({ source, recipient: null })];
    const other = await room.enqueue();

    expect((await withdraw(source)).map(({ id }) => id).sort()).toEqual(unsent.toSorted());
    await docket.mutate('mutation { messageSendingResume { userErrors { code } } }');
    await room.until(other, 'SENT');
    expect(await room.transaction((tx) => room.outbox.ofSources(tx, 'ACTION', [source.id]))).toMatchObject([
      { id: sent, status: 'SENT' },
      ...unsent.map((id) => ({ id, status: 'CANCELLED', reason: 'Answered' })),
    ]);
    expect(unsent.flatMap(room.copiesOf)).toEqual([]);
  });

  test.each([
    [true, 'SENT'],
    [false, 'CANCELLED'],
  ])('of a message in flight that Notify took (%s) ends in %s', async (accept, status) => {
    const [source, reply] = [newSource(), gate()];
    notify.inject({ ...reply, accept, reply: 'reset' });
    const id = await room.enqueue({ source });
    await reply.reached;
    expect(await withdraw(source)).toEqual([]);
    reply.open();
    await room.attempted(id);
    await room.hurry(id);
    await room.until(id, status);
    expect(room.copiesOf(id)).toHaveLength(Number(accept));
  });

  test('of a message in flight that would then be held cancels it, so that it is purged in time', async () => {
    const [source, reply] = [newSource(), gate()];
    notify.inject({ ...reply, reply: rowsOf('unrecognised')[0] });
    const id = await room.enqueue({ source });
    await reply.reached;
    await withdraw(source);
    reply.open();
    expect(await room.attempted(id)).toMatchObject({
      status: 'CANCELLED',
      reason: 'Answered',
      finishedAt: expect.any(String),
    });
  });
});
