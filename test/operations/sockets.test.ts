import { on, once } from 'node:events';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import pg from 'pg';
import { request } from '../printing/samples.js';
import { printingApi } from '../printing/support.js';
import { openDeafSocket } from '../support/deaf-socket.js';
import { startDocket } from '../support/docket.js';

let docket;
beforeAll(async () => (docket = await startDocket({ MAX_CONCURRENT_REQUESTS: '20' })));
afterAll(() => docket.stop());

async function readUntil(socket, wanted) {
  const messages = on(socket, 'message');
  socket.resume();
  for await (const [text] of messages) if (wanted(JSON.parse(text))) return JSON.parse(text);
}

test('a message over 1 MB closes the socket', async () => {
  const socket = await openDeafSocket(docket);
  socket.say({ type: 'ping', payload: { text: 'x'.repeat(2 ** 20) } });
  socket.resume();
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test('a subscriber who falls behind is told to resync, in place of a backlog', async () => {
  const fields = Array.from({ length: 50 }, (_, n) => `${'a'.repeat(2000)}${n}: status`).join(' ');
  const socket = await openDeafSocket(docket, [
    `subscription { printRequestChanged { resync printRequest { ${fields} } } }`,
  ]);
  for (let batch = 0; batch < 10; batch++)
    await printingApi(docket).submit(Array.from({ length: 100 }, () => request()));
  let told = 0;
  await readUntil(socket, ({ payload }) => ++told && payload?.data.printRequestChanged?.resync);
  expect(told).toBeLessThan(500);
  socket.terminate();
});

test('operations that were called off still count towards the limit while they run', async () => {
  const blocker = new pg.Client(docket.env.DATABASE_URL);
  await blocker.connect();
  await blocker.query('begin; lock docket.audit_entries');
  const socket = await openDeafSocket(docket);
  const payload = { query: '{ auditLog { nodes { id } } }' };
  for (let id = 0; id < 20; id++) {
    socket.say({ type: 'subscribe', id: String(id), payload });
    socket.say({ type: 'complete', id: String(id) });
  }
  socket.say({ type: 'subscribe', id: 'last', payload });
  const answer = await readUntil(socket, ({ id }) => id === 'last');
  await blocker.end();
  expect(answer.payload.errors).toMatchObject([{ extensions: { code: 'UNAVAILABLE' } }]);
  socket.terminate();
});
