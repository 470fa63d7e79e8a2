import type { Case } from '../../../entities/plans/cases.js';
import { SurveyServiceError } from '../../../gateways/survey-services/service.js';
import { Refusal } from '../../../support/errors.js';
import type { ActionPlan } from '../../../entities/plans/plans.js';
import type { ActionType } from '../../../entities/plans/actions.js';
import type { ActionRequest } from '../../printing/instruction.js';
import type { Context } from '../context.js';
import { ownRequest, upstreamRequests, type ActionFacts } from './decorators.js';
import { lookUp, Undeliverable } from './look-ups.js';
import { emailComposer, type Email } from './personalisation.js';
import { NO_ID } from '../input.js';

/** The e-mails that a type would make for a case, built as distribution builds them. It renews no access code. */
export async function previewEmails(
  context: Context,
  type: ActionType,
  subject: Case,
  plan: ActionPlan,
): Promise<Email[]> {
  const action: ActionFacts = {
    id: NO_ID,
    planId: plan.id,
    caseId: subject.id,
    priority: 3,
    type: { ...type, handler: 'NOTIFY' },
  };
  const requests = subject.exerciseId
    ? await requestsFromUpstream(context, action)
    : [ownRequest(action, { ...subject, reference: subject.reference ?? '' }, plan)];
  const compose = emailComposer(type.placeholders);
  return requests.map(({ letter }) => compose(letter));
}

async function requestsFromUpstream({ services, settings }: Context, action: ActionFacts): Promise<ActionRequest[]> {
  if (!services) throw Refusal.because('NOT_CONFIGURED', 'This case needs the survey services. Set CASE_SERVICE_URL');
  try {
    return upstreamRequests(
      action,
      await lookUp(services, action, await services.case(action.caseId)),
      settings.timeZone,
    );
  } catch (error) {
    if (error instanceof SurveyServiceError || error instanceof Undeliverable)
      throw Refusal.because('UNAVAILABLE', error.message);
    throw error;
  }
}
