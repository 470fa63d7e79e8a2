import { Refusal } from './errors.js';

const MAX_NESTING = 100;

const isDeeperThan = (limit: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (limit === 0 || Object.values(value).some((inner) => isDeeperThan(limit - 1, inner)));

/** Much deeper JSON would overflow the stack of whatever walked it next. */
export function refuseDeepNesting(json: unknown): void {
  if (isDeeperThan(MAX_NESTING, json))
    throw Refusal.because('INVALID', `JSON may be nested ${MAX_NESTING} levels deep at most`);
}
