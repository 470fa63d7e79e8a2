import { z } from 'zod';
import { isStorable } from '../../support/text.js';
import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import { fileNamePartProblem } from '../printing/file-names.js';

export const NO_ID = '00000000-0000-0000-0000-000000000000';

/** A caller's id as Postgres can take it: a malformed one matches nothing. */
export function asKey(id: string | null | undefined): string | undefined {
  if (id === null || id === undefined) return undefined;
  return isUuid(id) ? id : NO_ID;
}

export function text(maxLength: number): z.ZodString {
  return z
    .string('Enter a value')
    .trim()
    .max(maxLength, `Use at most ${maxLength} characters`)
    .refine(isStorable, 'Remove the characters that are not text');
}

export const requiredText = (maxLength: number): z.ZodString => text(maxLength).min(1, 'Enter a value');

/** Null or blank clears the value. */
export const clearable = (schema: z.ZodString): z.ZodType<string | null> =>
  schema.nullable().transform((value) => value || null);

export const fileNamePart = z
  .string()
  .trim()
  .superRefine((value, context) => {
    const problem = fileNamePartProblem(value);
    if (problem) context.addIssue(`This ${problem}`);
  });

export const priority = z.int('Enter a priority').min(1, 'Use 1 (highest) to 5').max(5, 'Use 1 (highest) to 5');

export const problem = (code: `${ProblemCode}`, message: string, ...field: string[]): Problem => ({
  code: ProblemCode[code],
  message,
  field,
});

/** Refuses with every fault in the input at once, along with any that the caller has already found. */
export function parseInput<Value>(
  schema: z.ZodType<Value>,
  input: unknown,
  found: Problem[] = [],
  at = 'input',
): Value {
  const { data, error } = schema.safeParse(input);
  const faults = error?.issues.map(({ message, path }) => problem('INVALID', message, at, ...path.map(String))) ?? [];
  Refusal.throwIfAny([...faults, ...found]);
  return data as Value;
}

export function found<Item>(item: Item | null | undefined, noun: string, ...field: string[]): Item {
  if (!item) throw Refusal.because('NOT_FOUND', `There is no such ${noun}`, field);
  return item;
}
