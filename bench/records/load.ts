import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

export interface Call {
  method: string;
  path: string;
  body?: unknown;
  /** Text that only the right answer to this call holds. */
  expect: string;
}

export interface Target {
  url: string;
  key?: string;
}

export interface Measurement {
  perSecond: number;
  medianMs: number;
  slowestMs: number;
}

interface Prepared {
  request: Buffer;
  expect: Buffer;
}

const READ_BYTES = 256 * 1024;
const OK = Buffer.from('HTTP/1.1 200');
const END_OF_HEAD = Buffer.from('\r\n\r\n');
const LAST_CHUNK = Buffer.from('\r\n0\r\n\r\n');

/**
 * Repeats the calls until what `until` starts has settled, and fails on any wrong answer. It writes ready-made bytes to plain
 * sockets, since a full HTTP client would take more of the machine than the server under test.
 */
export async function load(
  target: Target,
  calls: Call[],
  connections: number,
  until: () => Promise<unknown>,
): Promise<Measurement> {
  const url = new URL(target.url);
  const prepared = calls.map((call) => prepare(call, url, target.key));
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const sockets = Array.from({ length: connections }, () => {
    const callback = (length: number): boolean => socket.emit('bytes', buffer.subarray(0, length));
    const address = { host: url.hostname, port: Number(url.port || 80) };
    const socket: Socket = connect({ ...address, noDelay: true, onread: { buffer, callback } });
    return socket;
  });
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));

  const times: number[] = [];
  let sent = 0;
  let running = true;
  const start = performance.now();
  const loops = sockets.map(
    (socket) =>
      new Promise<void>((resolve, reject) => {
        let call: Prepared;
        let sentAt: number;
        let earlier: Buffer[];
        const send = (): void => {
          call = prepared[sent++ % prepared.length];
          earlier = [];
          sentAt = performance.now();
          socket.write(call.request);
        };
        socket.on('error', reject).on('end', () => reject(new Error(`${target.url} closed a connection`)));
        socket.on('bytes', (chunk: Buffer) => {
          const received = earlier.length > 0 ? Buffer.concat([...earlier, chunk]) : chunk;
          // The next read overwrites the chunk.
          if (!isComplete(received)) return earlier.push(Buffer.from(chunk));
          if (!received.subarray(0, OK.length).equals(OK) || !received.includes(call.expect)) {
            return reject(new Error(`Wrong answer from ${target.url}: ${received.toString().slice(0, 800)}`));
          }
          times.push(performance.now() - sentAt);
          if (running) send();
          else resolve();
        });
        send();
      }),
  );

  try {
    await Promise.all([until().finally(() => (running = false)), ...loops]);
  } finally {
    for (const socket of sockets) socket.destroy();
  }
  const seconds = (performance.now() - start) / 1000;
  times.sort((a, b) => a - b);
  return { perSecond: times.length / seconds, medianMs: times[times.length >> 1], slowestMs: times[times.length - 1] };
}

function prepare({ method, path, body, expect }: Call, url: URL, key?: string): Prepared {
  const content = body === undefined ? '' : JSON.stringify(body);
  const head = [`${method} ${path} HTTP/1.1`, `Host: ${url.host}`];
  if (key) head.push(`Authorization: Bearer ${key}`);
  if (content) head.push('Content-Type: application/json', `Content-Length: ${Buffer.byteLength(content)}`);
  return { request: Buffer.from(`${head.join('\r\n')}\r\n\r\n${content}`), expect: Buffer.from(expect) };
}

function isComplete(response: Buffer): boolean {
  const headLength = response.indexOf(END_OF_HEAD);
  if (headLength === -1) return false;
  const length = /content-length: (\d+)/i.exec(response.toString('latin1', 0, headLength))?.[1];
  return length
    ? response.length >= headLength + END_OF_HEAD.length + Number(length)
    : response.subarray(-LAST_CHUNK.length).equals(LAST_CHUNK);
}
