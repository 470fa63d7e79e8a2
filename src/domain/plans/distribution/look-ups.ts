import type { UpstreamCase } from '../../../gateways/survey-services/answers.js';
import type { SurveyServices } from '../../../gateways/survey-services/survey-services.js';
import type { ActionFacts, UpstreamFacts } from './decorators.js';

/** An action that no retry could send. */
export class Undeliverable extends Error {}

/** Gathers all else that the survey services know about a case. */
export async function lookUp(
  services: SurveyServices,
  action: ActionFacts,
  known: UpstreamCase,
): Promise<UpstreamFacts> {
  const { sampleUnitType, partyId, sampleUnitId } = known;
  const isSocial = sampleUnitType === 'H' || sampleUnitType === 'HI';
  if (!isSocial && sampleUnitType !== 'B')
    throw new Undeliverable(`A case of type ${sampleUnitType} cannot have actions`);
  if (!isSocial && action.type.handler === 'FIELD')
    throw new Undeliverable('A business case cannot have a field visit');
  const addresseeId = isSocial ? sampleUnitId : partyId;
  if (!addresseeId) throw new Undeliverable(`The case has no ${isSocial ? 'sampleUnitId' : 'partyId'}`);

  const exercise = await services.exercise(known.caseGroup.collectionExerciseId);
  const survey = await services.survey(exercise.surveyId);
  if (isSocial) return { case: known, exercise, survey, addressee: { sample: await services.sample(addresseeId) } };

  const business = await services.business(addresseeId, survey.id);
  const respondentIds = new Set(business.associations.map((association) => association.partyId));
  const respondents = await Promise.all([...respondentIds].map((id) => services.respondent(id)));
  return { case: known, exercise, survey, addressee: { business, respondents } };
}
