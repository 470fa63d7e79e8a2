import { Refusal } from './errors.js';

const MAX_NESTING = 100;

const isDeeperThan = (limit: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (limit === 0 || Object.values(value).some((inner) => isDeeperThan(limit - 1, inner)));

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at !== -1; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** Much deeper JSON would overflow the stack of whatever walked it next. Its text, if given, may spare this walk. */
export function refuseDeepNesting(json: unknown, text?: string): void {
  if (text && occurrences(text, '{') + occurrences(text, '[') <= MAX_NESTING) return;
  if (isDeeperThan(MAX_NESTING, json))
    throw Refusal.because('INVALID', `JSON may be nested ${MAX_NESTING} levels deep at most`);
}
