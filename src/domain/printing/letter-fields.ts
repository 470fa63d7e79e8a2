import { ProblemCode, Refusal } from '../../support/errors.js';
import { isStorable } from '../../support/text.js';
import type { Letter } from './letter.js';
import { attributeName, FIELD_NAMES } from './template-expressions.js';

const MAX_VALUE_LENGTH = 10_000;

/** One value of a letter, named as a template names it, such as `address.line1`. Null means absent. */
export interface LetterField {
  name: string;
  value?: string | null;
}

/** The values that a letter has. */
export function fieldsOf(letter: Letter): LetterField[] {
  const { contact, address, attributes, ...plain } = letter;
  const named = (prefix: string, values?: Partial<Record<string, string | null>> | null): LetterField[] =>
    Object.entries(values ?? {}).flatMap(([name, value = null]) =>
      value === null ? [] : { name: prefix + name, value },
    );
  return [
    named('', plain),
    named('contact.', contact),
    named('address.', address),
    named('attributes.', attributes),
  ].flat();
}

export function withChanges(letter: Letter, changes: LetterField[]): Letter {
  Refusal.throwIfAny(
    changes.flatMap((change, index) => {
      const message = problemWith(change);
      return message ? { code: ProblemCode.INVALID, field: ['changes', String(index)], message } : [];
    }),
  );
  return changes.reduce((changed, { name, value = null }) => {
    const dot = name.indexOf('.');
    if (dot < 0) return { ...changed, [name]: value };
    const group = name.slice(0, dot) as 'contact' | 'address' | 'attributes';
    return { ...changed, [group]: { ...changed[group], [name.slice(dot + 1)]: value } };
  }, letter);
}

function problemWith({ name, value }: LetterField): string | undefined {
  const text = name + (value ?? '');
  if (text.length > MAX_VALUE_LENGTH) return `A value can have at most ${MAX_VALUE_LENGTH} characters`;
  if (!isStorable(text)) return 'A value must be valid text';
  if (name === 'actionId') return 'actionId cannot be changed';
  if (!FIELD_NAMES.includes(name) && !attributeName(name)) return `${name} is not a field of a letter`;
  if ((name === 'actionType' || name === 'sampleUnitRef') && !value?.trim()) return `${name} is required`;
  return undefined;
}
