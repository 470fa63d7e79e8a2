import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { gate, openPostRoom } from './post-room.js';

let room;
beforeAll(async () => (room = await openPostRoom()));
afterAll(() => room.close());

async function post(body, token = room.notify.receipts.token) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return (await room.docket.fetch('/webhooks/notify', { method: 'POST', headers, body: JSON.stringify(body) })).status;
}

async function sent(changes = {}) {
  const { id } = await room.until(await room.enqueue(changes), 'SENT');
  return { reference: id, id: room.copiesOf(id)[0].id, status: 'delivered' };
}

test('a receipt needs the token, and no other key will do', async () => {
  const receipt = await sent();
  for (const token of ['', 'wrong', room.docket.env.DOCKET_ADMIN_KEY]) expect(await post(receipt, token)).toBe(401);
  expect((await room.read(receipt.reference)).status).toBe('SENT');
});

test('a repeat changes nothing', async () => {
  const receipt = await sent();
  expect(await Promise.all([post(receipt), post(receipt), post(receipt)])).toEqual([204, 204, 204]);
  const message = await room.read(receipt.reference);
  expect(message.status).toBe('DELIVERED');
  await post(receipt);
  await post({ ...receipt, status: 'temporary-failure' });
  expect(await room.read(receipt.reference)).toEqual(message);
});

test.each([
  ['permanent-failure', 'does not exist'],
  ['temporary-failure', 'inbox was full'],
  ['technical-failure', 'fault of its own'],
])('%s fails the message', async (status, reason) => {
  const receipt = await sent();
  await post({ ...receipt, status });
  expect(await room.read(receipt.reference)).toMatchObject({
    status: 'FAILED',
    reason: expect.stringContaining(reason),
  });
});

test.each([undefined, 'reset'])(
  'one that arrives before the reply (%s) is kept, and so is the attempt',
  async (fault) => {
    const reply = gate();
    room.notify.inject({ ...reply, accept: true, reply: fault });
    const id = await room.enqueue();
    await reply.reached;
    await room.notify.receipts.complete(room.copiesOf(id)[0]);
    reply.open();
    expect(await room.until(id, 'DELIVERED')).toMatchObject({ attempts: [{}], doubtSince: null, nextAttemptAt: null });
  },
);

test('a receipt settles a doubt', async () => {
  room.notify.inject({ accept: true, reply: 'reset' });
  const { id, doubtSince } = await room.attempted(await room.enqueue());
  await room.notify.receipts.complete(room.copiesOf(id)[0]);
  expect(await room.read(id)).toMatchObject({ status: 'DELIVERED', sentAt: doubtSince, doubtSince: null });
});

test('after a retry, the e-mail that failed counts neither as a receipt nor in a look-up', async () => {
  const { reference: id } = await sent({ recipient: 'temp-fail@simulator.notify' });
  const [bounced] = room.copiesOf(id);
  await room.notify.receipts.complete(bounced);

  room.notify.inject({ reply: 'reset' });
  await room.docket.mutate(`mutation { messageRetry(id: "${id}") { userErrors { message } } }`);
  await room.attempted(id, 2);
  await room.notify.receipts.complete(bounced);
  await room.hurry(id);
  const { notifyId } = await room.until(id, 'SENT');
  expect(room.copiesOf(id).map((email) => email.id)).toEqual([bounced.id, notifyId]);
});

test('receipts that say nothing about Docket’s messages are taken and ignored', async () => {
  const receipt = await sent();
  const others = [
    { reference: null },
    { reference: 'another service' },
    { reference: randomUUID() },
    { status: 'sending' },
  ];
  for (const changes of others) expect(await post({ ...receipt, ...changes })).toBe(204);
  expect((await room.read(receipt.reference)).status).toBe('SENT');
});

test('a malformed or huge receipt is refused', async () => {
  expect(await post({ id: 7 })).toBe(400);
  expect(await post({ id: randomUUID(), status: 'x'.repeat(20_000) })).toBe(413);
});
