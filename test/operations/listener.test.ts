import { connect } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { holdOpen, someoneWaitsForALock } from '../records/support.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';

const ALLOWANCE = 256 * 1024 * 1024;

let docket;
const sockets = [];
beforeAll(async () => (docket = await startDocket({ MAX_REQUEST_SIZE: '256mb' }, ['--role', 'api'])));
afterEach(() => sockets.splice(0).forEach((socket) => socket.resetAndDestroy()));
afterAll(() => docket.stop());

function open({ env } = docket) {
  const socket = connect(env.PORT, '127.0.0.1').on('error', () => undefined);
  sockets.push(socket);
  return socket;
}

/** The first line that comes back, or "closed". */
const send = (socket, text) =>
  new Promise((resolve) => {
    socket.once('data', (answer) => resolve(String(answer).split('\r\n')[0])).once('close', () => resolve('closed'));
    socket.write(text);
  });

const head = (line, headers = {}) =>
  [`${line} HTTP/1.1`, 'host: docket', ...Object.entries(headers).map((pair) => pair.join(': ')), '\r\n'].join('\r\n');
const postHead = (headers) => head('POST /graphql', { 'content-type': 'application/json', ...headers });
const query = (bytes) => '{"query":"{ __typename }"}'.padEnd(bytes);
const post = (bytes) =>
  docket.fetch('/graphql', { method: 'POST', body: query(bytes), headers: { 'content-type': 'application/json' } });

/** A body counts from the moment it is announced, so little of it need be sent. */
async function beginUpload(headers) {
  const socket = open();
  expect(await send(socket, postHead({ expect: '100-continue', ...headers }))).toBe('HTTP/1.1 100 Continue');
  socket.write('1');
  return socket;
}

const allowanceComesBack = () => eventually(async () => expect((await post(2000)).status).toBe(200));

test('a listener holds 10,000 connections, closes the next, and takes another once one leaves', async () => {
  // Its own process, to which nothing else is connected.
  const listener = await docket.another({}, ['--role', 'api']);
  try {
    const check = (socket = open(listener)) => send(socket, head('GET /healthz'));
    for (let held = 0; held < 10_000; held += 100) {
      const answers = await Promise.all(Array.from({ length: 100 }, () => check()));
      expect(new Set(answers)).toEqual(new Set(['HTTP/1.1 200 OK']));
    }
    expect(await check()).toBe('closed');
    expect(await check(sockets.at(-2))).toBe('HTTP/1.1 200 OK');
    sockets.shift().destroy();
    await eventually(async () => expect(await check()).toBe('HTTP/1.1 200 OK'));
  } finally {
    sockets.splice(0).forEach((socket) => socket.resetAndDestroy());
    await listener.stop();
  }
});

test('bodies share 256 MB, and each gives its share back once answered', async () => {
  const upload = await beginUpload({ 'content-length': ALLOWANCE - 1000 });
  const refused = await post(1001);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  for (let turn = 0; turn < 3; turn++) expect((await post(1000)).status).toBe(200);
  upload.destroy();
  await allowanceComesBack();
});

test.each([
  ['is closed', { 'content-length': ALLOWANCE }, (socket) => socket.end()],
  ['is reset', { 'content-length': ALLOWANCE }, (socket) => socket.resetAndDestroy()],
  ['has no length and breaks off', { 'transfer-encoding': 'chunked' }, (socket) => socket.destroy()],
])('an upload that %s gives its share back', async (_, headers, abort) => {
  const upload = await beginUpload(headers);
  expect((await post(100)).status).toBe(503);
  abort(upload);
  await allowanceComesBack();
});

test('an upload that is abandoned while it waits behind another request gives its share back', async () => {
  const unlock = await holdOpen(docket, 'lock docket.api_keys');
  const socket = open();
  const slow = head('GET /graphql?query={apiKeys{totalCount}}', {
    ...docket.headers,
    'content-type': 'application/json',
  });
  socket.write(slow + postHead({ 'content-length': ALLOWANCE }));
  await someoneWaitsForALock(docket);
  expect((await post(100)).status).toBe(503);
  socket.resetAndDestroy();
  try {
    await allowanceComesBack();
  } finally {
    await unlock();
  }
});

test('a request that is shed is counted, so that an alert can fire', async () => {
  const shed = async () =>
    Number(
      /_count{route="\/graphql",status="503"} (\d+)/.exec(await (await docket.fetch('/metrics')).text())?.[1] ?? 0,
    );
  const before = await shed();
  const upload = await beginUpload({ 'content-length': ALLOWANCE });
  expect((await post(100)).status).toBe(503);
  expect(await shed()).toBe(before + 1);
  upload.destroy();
  await allowanceComesBack();
});

test('a client that offers to upgrade to HTTP/2, as curl --http2 does, is served as any other', async () => {
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const socket = open();
  const get = head('GET /graphql?query={__typename}', { ...offer, 'content-type': 'application/json' });
  expect(await send(socket, postHead({ ...offer, 'content-length': 100 }) + query(100))).toBe('HTTP/1.1 200 OK');
  expect(await send(open(), get)).toBe('HTTP/1.1 200 OK');
});

test('a WebSocket offer anywhere but /graphql leaves an ordinary connection', async () => {
  const socket = open();
  const offer = head('GET /readyz', { connection: 'Upgrade', upgrade: 'websocket' });
  expect(await send(socket, offer)).toBe('HTTP/1.1 200 OK');
  expect(await send(socket, head('GET /healthz'))).toBe('HTTP/1.1 200 OK');
});
