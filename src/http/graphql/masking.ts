import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { Denied, Refusal, sqlStateOf } from '../../support/errors.js';
import type { RequestLog } from '../../support/log.js';
import { OUR_FAULT } from '../errors.js';

const HAS_NUL = 'Text cannot contain a NUL character';

/** Input that only Postgres notices is wrong. Its own messages are never passed on. */
const messagesBySqlState: Record<string, string> = {
  '22021': HAS_NUL,
  '22P05': HAS_NUL,
  // MikroORM writes values into the statement, where a NUL breaks the protocol's framing.
  '08P01': HAS_NUL,
  '22P02': 'An id or value is not in the expected form',
  '22003': 'A number is out of range',
  '22008': 'A date is out of range',
  '54000': 'A value is too long',
};

const MAX_MESSAGE_LENGTH = 2000;

function rootCause(error: unknown): unknown {
  const { originalError } = error as { originalError?: unknown };
  return originalError ? rootCause(originalError) : error;
}

function explain(error: GraphQLError): { message: string; code: string } {
  const cause = rootCause(error);
  if (cause instanceof Denied) return { message: cause.message, code: cause.code };
  if (cause instanceof Refusal) {
    const notTheInput = cause.problems.find(({ code }) =>
      ['UNAVAILABLE', 'NOT_CONFIGURED', 'RATE_LIMITED'].includes(code),
    );
    return { message: cause.message, code: notTheInput?.code ?? 'BAD_USER_INPUT' };
  }
  // With no path it arose before execution, from the request alone.
  if (!error.path && (cause instanceof GraphQLError || error.locations)) {
    return { message: error.message, code: (error.extensions?.code as string | undefined) ?? 'BAD_USER_INPUT' };
  }
  const badInput = messagesBySqlState[sqlStateOf(cause) ?? ''];
  return badInput ? { message: badInput, code: 'BAD_USER_INPUT' } : OUR_FAULT;
}

/** What the caller sees of an error, on every transport. */
export function maskError(error: GraphQLError): GraphQLFormattedError {
  const { message, code } = explain(error);
  return {
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    locations: error.locations,
    path: error.path,
    extensions: { code },
  };
}

/** Logs what masking hides. One fault in a list repeats for each row, so only the first is logged. */
export function logFault(errors: readonly GraphQLError[], log: RequestLog): void {
  const fault = errors.find((error) => explain(error) === OUR_FAULT);
  if (fault) log.write('error', { err: rootCause(fault), path: fault.path }, 'A GraphQL operation failed');
}

export function logAndMask(errors: readonly GraphQLError[], log: RequestLog): GraphQLFormattedError[] {
  logFault(errors, log);
  return errors.map(maskError);
}
