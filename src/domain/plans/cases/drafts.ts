import { headerKey, readText } from '../../../support/csv/index.js';
import { isStorable } from '../../../support/text.js';
import { fileNamePartProblem } from '../../printing/file-names.js';
import { tidyCompanyNumber } from '../../reports/company-number.js';
import type { CaseAttributes, CaseDetails, DetailField, Source } from './fields.js';

export const MAX_ATTRIBUTES = 200;
const MAX_NAME_LENGTH = 100;
const MAX_VALUE_LENGTH = 1000;
/** What a spreadsheet makes of a long number that was meant as a code. The digits it dropped are gone. */
const ROUNDED_CODE = /^\d[.,]\d+E\+\d+$|^\dE\+\d+$/i;
const EMAIL_ADDRESS = /^[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)+$/;
const CODES = new Set(['reference', 'accessCode', 'companyNumber', 'recordKey', 'phoneNumber']);

export type CaseField = 'reference' | DetailField;

/** A self-contained case as it was given. What it leaves out stays as stored; what it gives as null is cleared. */
export interface CaseDraft {
  reference: string;
  details: CaseDetails;
  attributes: CaseAttributes;
}

export interface Fault {
  source: Source<CaseField>;
  message: string;
}

export type GivenValue = readonly [source: Source<CaseField>, value: string | null];

export function attributeNameProblem(name: string): string | undefined {
  if (headerKey(name) && name.length <= MAX_NAME_LENGTH && isStorable(name)) return undefined;
  return `An attribute's name needs a letter or digit, and at most ${MAX_NAME_LENGTH} characters`;
}

/** Tidies and checks one case, the same way for a row of a file and an item of `casesUpsert`. */
export function draftCase(
  given: Iterable<GivenValue>,
  recordTables: readonly string[],
): { draft: CaseDraft; faults: Fault[] } {
  const fields: Partial<Record<CaseField, string | null>> = {};
  const attributes: [string, string | null][] = [];
  const faults: Fault[] = [];

  for (const [source, raw] of given) {
    const value = (raw && readText(raw)) || null;
    const message =
      value && (textProblem(value) ?? ('field' in source && fieldProblem(source.field, value, recordTables)));
    if (message) faults.push({ source, message });
    if ('attribute' in source) attributes.push([source.attribute, value]);
    else fields[source.field] = value && source.field === 'companyNumber' ? tidyCompanyNumber(value) : value;
  }

  const { reference, ...details } = fields;
  if (!reference) faults.push({ source: { field: 'reference' }, message: 'Every case needs a reference' });
  if (details.recordKey && !details.recordTable) {
    faults.push({ source: { field: 'recordTable' }, message: "Name the record's table as well as its key" });
  }
  return { draft: { reference: reference ?? '', details, attributes: Object.fromEntries(attributes) }, faults };
}

function textProblem(value: string): string | undefined {
  if (value.length > MAX_VALUE_LENGTH) return `Use at most ${MAX_VALUE_LENGTH} characters`;
  return isStorable(value) ? undefined : 'Remove the characters that are not text';
}

function fieldProblem(field: CaseField, value: string, recordTables: readonly string[]): string | undefined {
  if (CODES.has(field) && ROUNDED_CODE.test(value)) {
    return 'A spreadsheet has rounded this to a number such as 4.99E+10. Format the column as text and enter it again';
  }
  switch (field) {
    case 'reference':
    case 'recordKey':
      return value.length > MAX_NAME_LENGTH ? `Use at most ${MAX_NAME_LENGTH} characters` : undefined;
    case 'emailAddress':
      return EMAIL_ADDRESS.test(value) ? undefined : 'This is not an e-mail address';
    case 'companyNumber':
      return tidyCompanyNumber(value) ? undefined : 'A company number has 8 characters, such as 01234567 or SC123456';
    case 'recordTable':
      return recordTables.includes(value) ? undefined : `Docket keeps no records in a table called "${value}"`;
    case 'surveyRef':
    case 'exerciseRef': {
      const problem = fileNamePartProblem(value);
      return problem && `This ${problem}`;
    }
    default:
      return undefined;
  }
}
