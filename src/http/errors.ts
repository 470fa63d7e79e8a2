import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Denied, Refusal, type ProblemCode } from '../support/errors.js';

const statusByProblem: Partial<Record<`${ProblemCode}`, number>> = {
  NOT_FOUND: 404,
  TAKEN: 409,
  IN_USE: 409,
  STALE_VERSION: 409,
  WRONG_STATE: 409,
  TOO_LARGE: 413,
  NOT_CONFIGURED: 503,
  UNAVAILABLE: 503,
  RATE_LIMITED: 429,
};

export interface Failure {
  status: number;
  code: string;
  message: string;
}

export const OUR_FAULT = {
  code: 'INTERNAL_SERVER_ERROR',
  message: 'Something went wrong in Docket. The server log has the cause.',
};

/** What an HTTP caller is told of an error. Docket's own faults are logged and masked. */
export function explainFailure(error: unknown, request: FastifyRequest): Failure {
  if (error instanceof Denied)
    return { status: error.code === 'FORBIDDEN' ? 403 : 401, code: error.code, message: error.message };
  if (error instanceof Refusal) {
    const code = error.problems[0]?.code ?? 'INVALID';
    return { status: statusByProblem[code] ?? 400, code, message: error.message };
  }
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    return {
      status: 413,
      code: 'TOO_LARGE',
      message: `The request body is over the limit of ${request.routeOptions.bodyLimit} bytes`,
    };
  }
  if (statusCode < 500) return { status: statusCode, code: 'BAD_REQUEST', message };
  request.ownLog.write('error', { err: error, route: request.routeOptions.url }, 'A request failed');
  return { status: 500, ...OUR_FAULT };
}

/** Errors outside GraphQL take GraphQL's shape, so that a client needs only one reader. */
export function sendFailure(error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { status, code, message } = explainFailure(error, request);
  return reply
    .code(status)
    .type('application/json')
    .send({ errors: [{ message, extensions: { code } }] });
}
