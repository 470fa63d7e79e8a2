import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { rowsOf } from './error-table.js';
import { errorsOf, gate, openPostRoom, TEMPLATE, WATCH } from './post-room.js';

let room;
let notify;
let docket;
beforeAll(async () => {
  room = await openPostRoom();
  ({ notify, docket } = room);
});
afterEach(() => room.reset());
afterAll(() => room.close());

const pauses = async () =>
  (await docket.query('{ messageSending { pauses { cause templateId reason probeAt } } }')).messageSending.pauses;

async function probe() {
  await docket.sql('update docket.message_pauses set probe_at = now()');
  await room.wake();
}

describe('a message', () => {
  test('goes from PENDING to SENT to DELIVERED, with its own id as the reference', async () => {
    const reply = gate();
    notify.inject(reply);
    const id = await room.enqueue({
      personalisation: { name: '*Ada*', link: 'https://a.test' },
      untrustedKeys: ['name'],
    });
    const watch = await docket.subscribe(WATCH, { id });
    expect((await watch.next()).message).toMatchObject({ status: 'PENDING', attempts: [] });

    await reply.reached;
    reply.open();
    const [email] = room.copiesOf(id);
    const { message } = await watch.until((change) => change.message.status !== 'PENDING');
    expect(message).toMatchObject({ status: 'SENT', notifyId: email.id, attempts: [{ error: null }] });
    expect(email).toMatchObject({ templateId: TEMPLATE, sanitised: ['name'] });

    await notify.receipts.complete(email);
    const ending = await watch.until((change) => change.message.status !== 'SENT');
    expect(ending.message).toMatchObject({ status: 'DELIVERED', sentAt: message.sentAt });
    const kept = await docket.query(`{ message(id: "${id}") { content { recipient body } } }`);
    expect(kept.message.content).toEqual({ recipient: email.to, body: email.body });
  });

  test('is not sent if its transaction rolls back', async () => {
    const [id] = await room.transaction((tx) => room.outbox.enqueue(tx, [room.draft()]), 'rollback');
    await room.until(await room.enqueue(), 'SENT');
    expect(await room.read(id)).toBeNull();
    expect(room.copiesOf(id)).toEqual([]);
  });

  test('does not wait for a slow one ahead of it', async () => {
    const reply = gate();
    notify.inject(reply);
    const slow = await room.enqueue();
    await reply.reached;
    await room.until(await room.enqueue(), 'SENT');
    reply.open();
    expect(errorsOf(await room.attempted(slow))).toEqual([null]);
  });
});

test('a withdrawal that races the sender never cancels a message that was sent', async () => {
  const sources = Array.from({ length: 200 }, () => ({ type: 'ACTION', id: randomUUID() }));
  const withdraw = ({ type, id }) => room.transaction((tx) => room.outbox.withdraw(tx, type, [id], 'Answered'));
  const ids = await room.transaction((tx) =>
    room.outbox.enqueue(
      tx,
      sources.map((source) => room.draft({ source })),
    ),
  );
  const withdrawn = (await Promise.all(sources.toReversed().map(withdraw))).flat().map(({ id }) => id);
  await eventually(async () =>
    expect(await docket.sql(`select from docket.messages where id = any($1) and status = 'PENDING'`, [ids])).toEqual(
      [],
    ),
  );
  expect(ids.filter((id) => room.copiesOf(id).length + Number(withdrawn.includes(id)) !== 1)).toEqual([]);
});

describe('Notify’s errors', () => {
  test.each(rowsOf('bad-message', 'restricted-recipient'))('$message fails the message once', async (reply) => {
    const message = await room.meet({ reply });
    expect(message).toMatchObject({ status: 'FAILED', nextAttemptAt: null });
    expect(message.reason).toContain(reply.message);
    expect(errorsOf(message)).toEqual([message.reason]);
    expect(await pauses()).toEqual([]);
  });

  test.each(rowsOf('bad-template', 'bad-service'))('$message pauses, and fails nothing', async (reply) => {
    expect(await room.meet({ reply })).toMatchObject({ status: 'PENDING' });
    const templateId = reply.kind === 'bad-template' ? TEMPLATE : null;
    const reason = expect.stringContaining(reply.message);
    expect(await pauses()).toMatchObject([{ cause: 'MISCONFIGURATION', templateId, reason }]);
  });

  test('a paused template stops no other, is probed one message at a time, and recovers by itself', async () => {
    const templateId = randomUUID();
    notify.templates.set(templateId, null);
    const { id: first } = await room.attempted(await room.enqueue({ templateId }));
    const ids = [first, ...(await room.enqueueMany(3, { templateId }))];
    const attemptCount = async () => (await Promise.all(ids.map(room.read))).flatMap(errorsOf).length;

    await probe();
    await room.attempted(first, 2);
    await room.until(await room.enqueue(), 'SENT');
    expect(await attemptCount()).toBe(2);
    expect((await docket.query('{ concerns { kind } }')).concerns).toContainEqual({ kind: 'PAUSED_MESSAGES' });

    notify.templates.delete(templateId);
    await probe();
    for (const id of ids) await room.until(id, 'SENT');
    expect(await pauses()).toEqual([]);
  });

  test('a probe passes over messages in doubt, whose look-ups could not end the pause', async () => {
    const { id: refused } = await room.meet({ reply: rowsOf('bad-service')[0] });
    const inDoubt = await room.enqueueMany(2);
    await docket.sql(
      `update docket.messages set doubt_since = now(), due_at = now() - interval '1 hour' where id = any($1)`,
      [inDoubt],
    );
    await probe();
    for (const id of [refused, ...inDoubt]) await room.until(id, 'SENT');
    expect(await pauses()).toEqual([]);
  });

  test('a broken template cannot keep everything paused once the key is mended', async () => {
    const templateId = randomUUID();
    notify.templates.set(templateId, null);
    await room.meet({ reply: rowsOf('bad-service')[0] }, { templateId });
    const bulk = await room.enqueue({ kind: 'BULK' });
    await probe();
    await room.until(bulk, 'SENT');
    expect(await pauses()).toMatchObject([{ templateId }]);
  });

  test.each(rowsOf('unrecognised'))('$message holds the message for a person', async (reply) => {
    expect(await room.meet({ reply })).toMatchObject({ status: 'HELD', nextAttemptAt: null });
    expect((await docket.query('{ concerns { kind } }')).concerns).toContainEqual({ kind: 'HELD_MESSAGES' });
  });

  test.each(rowsOf('clock'))('$message is retried once, and then pauses everything', async (reply) => {
    const { id } = await room.meet({ reply, times: 2 });
    expect(await pauses()).toEqual([]);
    await room.hurry(id);
    expect(await room.attempted(id, 2)).toMatchObject({ status: 'PENDING' });
    expect(await pauses()).toMatchObject([{ templateId: null }]);
  });

  test.each(rowsOf('rate-limit'))('$message waits, and slows all workers', async (reply) => {
    const message = await room.meet({ reply });
    expect(message).toMatchObject({ status: 'PENDING', doubtSince: null });
    expect(room.secondsUntil(message.nextAttemptAt)).toBeGreaterThan(30);
    const [{ tokens }] = await docket.sql(`select tokens from docket.token_buckets where name = 'notify'`);
    expect(tokens).toBeLessThan(0);
  });

  test.each(rowsOf('daily-limit'))('$message pauses until midnight UTC', async (reply) => {
    expect(await room.meet({ reply })).toMatchObject({ status: 'PENDING' });
    const [{ cause, probeAt }] = await pauses();
    expect(cause).toBe('DAILY_LIMIT');
    expect(probeAt).toMatch(/T00:0[0-5]:/);
  });

  test('each failure doubles the wait, and attempts run out', async () => {
    const first = await room.meet({ reply: { status: 503 }, times: Infinity });
    const waitOf = ({ nextAttemptAt, attempts }) => (new Date(nextAttemptAt) - new Date(attempts.at(-1).at)) / 1000;
    await room.hurry(first.id);
    const second = await room.attempted(first.id, 2);
    expect(waitOf(first)).toBeGreaterThanOrEqual(45);
    expect(waitOf(second)).toBeGreaterThanOrEqual(90);

    await docket.sql('update docket.messages set attempt_count = 59 where id = $1', [first.id]);
    await room.hurry(first.id);
    expect((await room.until(first.id, 'FAILED')).reason).toMatch(/^Gave up.*503/);
  });

  test('the log holds no key and no recipient', () => {
    expect(docket.output).toContain('E-mail is paused');
    expect(docket.output).not.toContain(notify.key.secret);
    expect(docket.output).not.toContain('@example.com');
  });
});
