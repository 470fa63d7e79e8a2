import { pino, type Logger } from 'pino';
import pretty from 'pino-pretty';
import { describeError } from './errors.js';

export type Log = Logger;

/** Names the request on each line. Few requests log anything, so a pino child for each would be wasted. */
export class RequestLog {
  constructor(
    private readonly log: Log,
    private readonly reqId: string,
  ) {}

  write(level: 'warn' | 'error', fields: object, message: string): void {
    this.log[level]({ reqId: this.reqId, ...fields }, message);
  }
}

/** Library errors carry requests, tokens and rows as properties, so only these three parts are logged. */
function serializeError(error: unknown): object {
  const { name, stack } = error instanceof Error ? error : { name: 'Error', stack: '' };
  return { type: name, message: describeError(error), stack: stack?.match(/^ +at .*$/gm)?.join('\n') };
}

export function createLog(level: string): Log {
  const output = process.stderr.isTTY ? pretty({ ignore: 'pid,hostname', destination: 2, sync: true }) : process.stderr;
  return pino({ level, serializers: { err: serializeError } }, output);
}
