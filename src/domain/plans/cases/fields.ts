import { headerKey } from '../../../support/csv/index.js';
import { CONTACT_FIELDS } from '../../printing/letter.js';

export { CONTACT_FIELDS };

export const ADDRESS_FIELDS = [
  'organisationName',
  'line1',
  'line2',
  'locality',
  'townName',
  'postcode',
  'country',
  'estabType',
  'ladCode',
  'latitude',
  'longitude',
] as const;

/** What a self-contained case can say about itself, besides its reference and attributes. */
export const DETAIL_FIELDS = [
  'surveyRef',
  'exerciseRef',
  'accessCode',
  'companyNumber',
  'recordTable',
  'recordKey',
  ...CONTACT_FIELDS,
  ...ADDRESS_FIELDS,
] as const;
export type DetailField = (typeof DETAIL_FIELDS)[number];

/** Null is a value that was cleared, and reads the same as one never given. */
export type CaseDetails = Partial<Record<DetailField, string | null>>;
export type CaseAttributes = Record<string, string | null>;

/** Where a field sits in the API's nested form of a case, such as `['contact', 'surname']`. */
export function pathOf(field: string): string[] {
  if ((CONTACT_FIELDS as readonly string[]).includes(field)) return ['contact', field];
  if ((ADDRESS_FIELDS as readonly string[]).includes(field)) return ['address', field];
  return [field];
}

export type Source<Field extends string> = { field: Field } | { attribute: string };

/**
 * Columns, filters and placeholders all name a value in the same way: one of these fields, in any case or spacing,
 * or else an attribute. The prefix `attributes.` reaches an attribute that shares a field's name.
 */
export function sourceNamed<Field extends string>(name: string, fields: readonly Field[]): Source<Field> {
  const attribute = /^attributes\.(.+)/i.exec(name)?.[1];
  if (attribute) return { attribute };
  const key = headerKey(name);
  const field = fields.find((known) => [known, pathOf(known).join()].some((spelling) => headerKey(spelling) === key));
  return field ? { field } : { attribute: name };
}

/** What people often call a field's column, as `headerKey` spells it. */
const OTHER_NAMES: Partial<Record<DetailField, string[]>> = {
  emailAddress: ['email', 'contactemail'],
  companyNumber: ['companyno', 'crn', 'companieshousenumber', 'companyregistrationnumber', 'registrationnumber'],
  ruName: ['company', 'companyname', 'business', 'businessname'],
  forename: ['firstname', 'givenname', 'forenames'],
  surname: ['lastname', 'familyname'],
  phoneNumber: ['phone', 'telephone', 'telephonenumber'],
  accessCode: ['iac', 'uac'],
  line1: ['address', 'address1', 'street'],
  line2: ['address2'],
  townName: ['town', 'city', 'towncity', 'posttown'],
  postcode: ['postalcode', 'zip', 'zipcode'],
};

/** The field that a column may have been meant for. */
export function fieldResembling(name: string): DetailField | undefined {
  return DETAIL_FIELDS.find((field) => OTHER_NAMES[field]?.includes(headerKey(name)));
}

export function pickDetails<Field extends DetailField>(
  details: CaseDetails,
  fields: readonly Field[],
): Partial<Record<Field, string>> | undefined {
  const given: Partial<Record<Field, string>> = {};
  for (const field of fields) if (details[field]) given[field] = details[field];
  return Object.keys(given).length > 0 ? given : undefined;
}
