// Each list is in the order of the instruction's XML schema.

export const CONTACT_FIELDS = [
  'title',
  'forename',
  'surname',
  'phoneNumber',
  'emailAddress',
  'ruName',
  'tradingStyle',
] as const;

export const ADDRESS_FIELDS = [
  'type',
  'estabType',
  'locality',
  'organisationName',
  'category',
  'line1',
  'line2',
  'townName',
  'postcode',
  'country',
  'ladCode',
  'latitude',
  'longitude',
] as const;

export const LETTER_FIELDS = [
  'actionPlan',
  'actionType',
  'questionSet',
  'legalBasis',
  'region',
  'respondentStatus',
  'enrolmentStatus',
  'caseGroupStatus',
  'caseId',
  'priority',
  'caseRef',
  'iac',
  'exerciseRef',
  'userDescription',
  'surveyName',
  'surveyRef',
  'returnByDate',
  'sampleUnitRef',
] as const;

type Fields<Names extends readonly string[]> = Partial<Record<Names[number], string | null>>;

export type Contact = Fields<typeof CONTACT_FIELDS>;
export type Address = Fields<typeof ADDRESS_FIELDS>;

/** What a template can print. An absent or null field differs from an empty one: layouts may print it as `null`. */
export interface Letter extends Fields<typeof LETTER_FIELDS> {
  actionType: string;
  sampleUnitRef: string;
  contact?: Contact | null;
  address?: Address | null;
  attributes?: Record<string, string | null> | null;
}

/** Why one letter cannot go into a file. The message names fields but never their values, so viewers may read it. */
export class Unprintable extends Error {}
