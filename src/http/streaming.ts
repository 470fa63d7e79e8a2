import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

/** A failure part-way breaks the connection, so that a client cannot take half an answer for the whole. */
export function answerInParts({ request }: FastifyReply, parts: Iterable<unknown> | AsyncIterable<unknown>): Readable {
  return Readable.from(parts, { objectMode: false }).on('error', (err) =>
    request.ownLog.write('error', { err, route: request.routeOptions.url }, 'An answer broke off'),
  );
}
