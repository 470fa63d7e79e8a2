import { DateTime } from 'luxon';
import type { Handler } from '../../../entities/plans/actions.js';
import type { ActionPlan } from '../../../entities/plans/plans.js';
import type {
  Business,
  Exercise,
  Respondent,
  Sample,
  Survey,
  UpstreamCase,
} from '../../../gateways/survey-services/answers.js';
import { PRIORITIES, type ActionRequest } from '../../printing/instruction.js';
import type { Contact, Letter } from '../../printing/letter.js';
import { ADDRESS_FIELDS, CONTACT_FIELDS, pickDetails, type CaseAttributes, type CaseDetails } from '../cases/fields.js';

export interface ActionFacts {
  id: string;
  planId: string;
  caseId: string;
  priority: number;
  type: { name: string; handler: Handler; responseRequired: boolean };
}

export interface UpstreamFacts {
  case: UpstreamCase;
  exercise: Exercise;
  survey: Survey;
  addressee: { business: Business; respondents: Respondent[] } | { sample: Sample };
}

export interface OwnFacts {
  reference: string;
  details: CaseDetails;
  attributes: CaseAttributes;
}

export type PlanFacts = Pick<ActionPlan, 'surveyRef' | 'surveyName' | 'exerciseRef' | 'returnBy'>;

type Fields = Partial<Letter>;

/** The request for a case that carries its own details. */
export function ownRequest(
  action: ActionFacts,
  { reference, details, attributes }: OwnFacts,
  plan: PlanFacts,
): ActionRequest {
  const { companyNumber } = details;
  return request(action, {
    sampleUnitRef: reference,
    iac: details.accessCode ?? undefined,
    surveyRef: details.surveyRef ?? plan.surveyRef ?? undefined,
    exerciseRef: details.exerciseRef ?? plan.exerciseRef ?? undefined,
    surveyName: plan.surveyName ?? undefined,
    returnByDate: plan.returnBy?.split('-').reverse().join('/'),
    contact: pickDetails(details, CONTACT_FIELDS),
    address: pickDetails(details, ADDRESS_FIELDS),
    attributes: companyNumber ? { companyNumber, ...attributes } : attributes,
  });
}

/** The requests for a case that the survey services describe. An e-mail has one for each respondent, so maybe none. */
export function upstreamRequests(action: ActionFacts, facts: UpstreamFacts, timeZone: string): ActionRequest[] {
  const { addressee } = facts;
  const events = facts.case.caseEvents.map(describeEvent);
  const build = (fields: Fields): ActionRequest => ({
    ...request(action, { ...caseFields(facts.case), ...exerciseFields(action, facts, timeZone), ...fields }),
    events,
  });

  if ('sample' in addressee) return [build(addressFields(addressee.sample))];
  const { business, respondents } = addressee;
  if (action.type.handler !== 'NOTIFY') return [build(letterFields(business, respondents))];
  return respondents
    .filter(({ status }) => status !== 'SUSPENDED')
    .map((person) => build(partyFields(business, person.status, person)));
}

function request(
  { id, planId, caseId, priority, type }: ActionFacts,
  fields: Omit<Letter, 'actionType'>,
): ActionRequest {
  return {
    kind: 'request',
    actionId: id,
    responseRequired: type.responseRequired,
    letter: { actionPlan: planId, actionType: type.name, priority: PRIORITIES[priority - 1], caseId, ...fields },
  };
}

function caseFields({ caseRef, iac, caseGroup }: UpstreamCase): Omit<Letter, 'actionType'> {
  return { caseRef, iac, caseGroupStatus: caseGroup.caseGroupStatus, sampleUnitRef: caseGroup.sampleUnitRef };
}

function describeEvent({ category, subCategory, createdBy, description }: UpstreamCase['caseEvents'][number]): string {
  return [category, subCategory, createdBy, description].map((part) => part ?? 'null').join(' : ');
}

function exerciseFields(action: ActionFacts, facts: UpstreamFacts, zone: string): Fields {
  const { exerciseRef, userDescription, scheduledReturnDateTime: returnBy } = facts.exercise;
  const { longName, surveyRef, legalBasis } = facts.survey;
  const format = facts.case.sampleUnitType === 'H' && action.type.name !== 'SOCIALICF' ? 'dd/MM' : 'dd/MM/yyyy';
  const returnByDate = returnBy ? DateTime.fromJSDate(returnBy, { zone }).toFormat(format) : undefined;
  return { exerciseRef, userDescription, surveyName: longName, surveyRef, legalBasis, returnByDate };
}

/** Somebody who has begun to register has used the access code, so the letter names them and carries none. */
function letterFields(business: Business, respondents: Respondent[]): Fields {
  const registering = respondents.find(({ status }) => status === 'CREATED');
  const status = ['ACTIVE', 'CREATED'].find((wanted) => respondents.some((person) => person.status === wanted));
  return { ...partyFields(business, status, registering), ...(registering && { iac: '' }) };
}

function partyFields(business: Business, respondentStatus: string | undefined, person?: Respondent): Fields {
  const { name, region, tradstyle1, tradstyle2, tradstyle3 } = business.attributes;
  const enrolments = business.associations.flatMap((association) => association.enrolments);
  const contact: Contact = {
    forename: person?.attributes.firstName,
    surname: person?.attributes.lastName,
    emailAddress: person?.attributes.emailAddress,
    ruName: name,
    tradingStyle: [tradstyle1, tradstyle2, tradstyle3].filter((style) => style !== undefined).join(' '),
  };
  const enrolmentStatus = ['ENABLED', 'PENDING'].find((wanted) =>
    enrolments.some((enrolment) => enrolment.enrolmentStatus === wanted),
  );
  return { contact, region, respondentStatus, enrolmentStatus };
}

function addressFields({ attributes }: Sample): Fields {
  return {
    address: {
      line1: attributes.ADDRESS_LINE1,
      line2: attributes.ADDRESS_LINE2,
      locality: attributes.LOCALITY,
      townName: attributes.TOWN_NAME,
      postcode: attributes.POSTCODE,
      country: attributes.COUNTRY,
      organisationName: attributes.ORGANISATION_NAME,
    },
  };
}
