import { pino, type BaseLogger, type Logger } from 'pino';
import pretty from 'pino-pretty';
import { describeError } from './errors.js';

export type Log = Logger;
export type ErrorLog = Pick<BaseLogger, 'error'>;

/** Library errors carry requests, tokens and rows as properties, so only these three parts are logged. */
function serializeError(error: unknown): object {
  const { name, stack } = error instanceof Error ? error : { name: 'Error', stack: '' };
  return { type: name, message: describeError(error), stack: stack?.match(/^ +at .*$/gm)?.join('\n') };
}

export function createLog(level: string): Log {
  const output = process.stderr.isTTY ? pretty({ ignore: 'pid,hostname', destination: 2, sync: true }) : process.stderr;
  return pino({ level, serializers: { err: serializeError } }, output);
}
