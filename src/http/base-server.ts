import { randomUUID } from 'node:crypto';
import fastify, { type FastifyInstance, type FastifyServerOptions } from 'fastify';
import type { ServerOptions } from 'node:https';
import type { Socket } from 'node:net';
import type { Docket } from '../domain/docket.js';
import { RequestLog } from '../support/log.js';
import { shedLoad } from './load-shedding.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Fastify's own log is off: it would write URLs, which hold tokens and e-mail addresses. */
    readonly ownLog: RequestLog;
  }
}

const REQUEST_DEADLINE_MS = 120_000;
/** Without it, a client that never reads its answer would count as being served for ever. */
const SILENCE_DEADLINE_MS = 300_000;
const DISMISS_EVERY_MS = 100;
const MAX_CONNECTIONS = 10_000;

const processId = randomUUID().slice(0, 8);
let requestsSeen = 0;

/** A proxy's own id is kept, so that its log and Docket's can be joined. */
const requestId = (given: unknown): string =>
  typeof given === 'string' && /^[\w.:-]{1,100}$/.test(given) ? given : `${processId}-${++requestsSeen}`;

/** Closing waits for every connection, including those kept alive after an answer and those that never asked. */
function dismissIdleClientsOnClose(server: FastifyInstance): void {
  const sockets = new Set<Socket>();
  server.server.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.addHook('preClose', (done) => {
    const dismiss = (): void => {
      server.server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    };
    setInterval(dismiss, DISMISS_EVERY_MS).unref();
    done();
  });
}

/** What every listener shares: request ids, deadlines, latency figures and load shedding. */
export function createServer(
  docket: Docket,
  options: FastifyServerOptions & Partial<Record<'http' | 'https', ServerOptions>> = {},
): FastifyInstance {
  const { trustedProxies, maxRequestBytes, maxConcurrentRequests } = docket.settings.server;
  const server = fastify({
    genReqId: ({ headers }) => requestId(headers['x-request-id']),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    bodyLimit: maxRequestBytes,
    requestTimeout: REQUEST_DEADLINE_MS,
    connectionTimeout: SILENCE_DEADLINE_MS,
    ...(options as FastifyServerOptions),
  });
  // The deadline on silence also ends idle connections. A second one would swap two timers on every request.
  Object.assign(server.server, { maxConnections: MAX_CONNECTIONS, keepAliveTimeout: 0 });
  server.decorateRequest('ownLog', {
    getter() {
      return new RequestLog(docket.log, this.id);
    },
  });
  shedLoad(server, maxConcurrentRequests);
  dismissIdleClientsOnClose(server);
  return server;
}
