import type { Placeholder } from '../../../entities/plans/actions.js';
import { headerKey } from '../../../support/csv/index.js';
import type { Letter } from '../../printing/letter.js';
import { ADDRESS_FIELDS, CONTACT_FIELDS, sourceNamed } from '../cases/fields.js';

export interface Email {
  recipient: string | null;
  personalisation: Record<string, string>;
  /** The fields that the e-mail needs and the case lacks. */
  missing: string[];
}

type Reader = (letter: Letter) => string | null | undefined;

const SURVEY_FIELDS = [
  'caseRef',
  'surveyRef',
  'surveyName',
  'exerciseRef',
  'userDescription',
  'legalBasis',
  'returnByDate',
] as const;

const READERS = new Map<string, Reader>([
  ['reference', (letter) => letter.sampleUnitRef],
  ['accessCode', (letter) => letter.iac],
  ['companyNumber', (letter) => letter.attributes?.companyNumber],
  ...SURVEY_FIELDS.map((field): [string, Reader] => [field, (letter) => letter[field]]),
  ...CONTACT_FIELDS.map((field): [string, Reader] => [field, (letter) => letter.contact?.[field]]),
  ...ADDRESS_FIELDS.map((field): [string, Reader] => [field, (letter) => letter.address?.[field]]),
]);

export const PLACEHOLDER_FIELDS = [...READERS.keys()];

/** Works out once what each placeholder reads, and gives a function to run on each request. */
export function emailComposer(placeholders: readonly Placeholder[]): (letter: Letter) => Email {
  const readers = placeholders.map((placeholder) => ({ ...placeholder, read: readerOf(placeholder.field) }));
  return (letter) => {
    const recipient = letter.contact?.emailAddress || null;
    const missing = new Set(recipient ? [] : ['emailAddress']);
    const values: [string, string][] = [];
    for (const { name, field, fallback, read } of readers) {
      const value = read(letter)?.trim() || fallback;
      if (typeof value === 'string') values.push([name, value]);
      else missing.add(field);
    }
    return { recipient, personalisation: Object.fromEntries(values), missing: [...missing] };
  };
}

function readerOf(name: string): Reader {
  const source = sourceNamed(name, PLACEHOLDER_FIELDS);
  if ('field' in source) return READERS.get(source.field)!;
  const key = headerKey(source.attribute);
  return ({ attributes }) => Object.entries(attributes ?? {}).find(([given]) => headerKey(given) === key)?.[1];
}
