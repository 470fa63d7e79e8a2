import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '../support/errors.js';
import { requestTimes } from './metrics.js';

const MAX_BYTES_IN_FLIGHT = 256 * 1024 * 1024;

export const BUSY = 'Docket is busy, and did nothing with this request. Try again.';

/** Node never closes an answer that is still queued behind another when their connection goes. */
function closeWith(socket: Socket, queued: ServerResponse): void {
  const close = (): void => {
    queued.emit('close');
    queued.removeAllListeners('close');
  };
  socket.setMaxListeners(0).once('close', close);
  queued.once('socket', () => socket.off('close', close));
}

/** Refuses requests with 503 while too many, or too many bytes of them, are already being served. */
export function shedLoad(server: FastifyInstance, maxRequests: number): void {
  const inFlight = { requests: 0, bytes: 0 };
  server.addHook('onRequest', (request, reply, done) => {
    const { url: route = 'unknown', bodyLimit } = request.routeOptions;
    void reply.header('x-request-id', request.id);
    if (route === '/healthz' || (request.raw as { upgrade?: boolean }).upgrade) return done();

    const { 'content-length': declared = 0, 'transfer-encoding': streamed } = request.headers;
    const bytes = streamed ? bodyLimit : Math.min(Number(declared), bodyLimit);
    if (inFlight.requests >= maxRequests || (inFlight.bytes > 0 && inFlight.bytes + bytes > MAX_BYTES_IN_FLIGHT)) {
      void reply.header('retry-after', '1');
      requestTimes.observe(route, 503, 0);
      return done(Refusal.because('UNAVAILABLE', BUSY));
    }
    inFlight.requests++;
    inFlight.bytes += bytes;
    const startedAt = performance.now();
    if (!reply.raw.socket) closeWith(request.socket, reply.raw);
    reply.raw.on('close', () => {
      inFlight.requests--;
      inFlight.bytes -= bytes;
      requestTimes.observe(route, reply.statusCode, (performance.now() - startedAt) / 1000);
    });
    done();
  });
}
