import type { FastifyReply } from 'fastify';
import type { Visit } from './visit.js';

export type Handler = (visit: Visit) => FastifyReply | Promise<FastifyReply>;

/** By method and path, such as `GET /search`. */
export type Pages = Record<`${'GET' | 'POST'} /${string}`, Handler>;

export function notFound(visit: Visit): FastifyReply {
  return visit.render('problem', { status: 404 }, 404);
}
