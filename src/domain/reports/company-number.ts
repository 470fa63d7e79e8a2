import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';

export const MALFORMED_COMPANY_NUMBER: Problem = {
  code: ProblemCode.INVALID,
  field: ['companyNumber'],
  message: 'A company number has 8 characters, such as 01234567 or SC123456',
};

/** Companies House's own spelling of a number (`sc 1811` is `SC001811`), or null if it cannot be one. */
export function tidyCompanyNumber(text: string): string | null {
  const typed = text.replace(/\s/g, '').toUpperCase();
  const [, prefix, digits] = /^([A-Z]{2}|)(\d+)$/.exec(typed) ?? [];
  const number = prefix === undefined || !digits ? typed : prefix + digits.padStart(8 - prefix.length, '0');
  return /^[A-Z0-9]{8}$/.test(number) && /\d/.test(number) ? number : null;
}

export function demandCompanyNumber(text: string): string {
  const number = tidyCompanyNumber(text);
  if (!number) throw new Refusal([MALFORMED_COMPANY_NUMBER]);
  return number;
}
