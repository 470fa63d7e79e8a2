import { readFields, readRoot, requiredChoice, requiredUuid, writeXml, XmlError } from '../../support/xml.js';

const NAMESPACE = 'http://ons.gov.uk/ctp/response/action/message/feedback';
const MAX_SITUATION_LENGTH = 100;

export const FEEDBACK_OUTCOMES = [
  'REQUEST_ACCEPTED',
  'REQUEST_DECLINED',
  'REQUEST_FAILED',
  'REQUEST_COMPLETED',
  'REQUEST_COMPLETED_DEACTIVATE',
  'REQUEST_COMPLETED_DISABLE',
  'CANCELLATION_ACCEPTED',
  'CANCELLATION_COMPLETED',
  'CANCELLATION_FAILED',
] as const;

export type FeedbackOutcome = (typeof FEEDBACK_OUTCOMES)[number];

/** A handler's answer to an instruction. */
export interface Feedback {
  actionId: string;
  situation: string;
  outcome: FeedbackOutcome;
}

/** Throws an XmlError that says what is wrong. */
export function readFeedback(xml: string): Feedback {
  const root = readRoot(xml, 'actionFeedback', NAMESPACE);
  const { actionId, situation = '', outcome } = readFields(root, ['actionId', 'situation', 'outcome']);
  if (situation.length > MAX_SITUATION_LENGTH) {
    throw new XmlError(`situation is over ${MAX_SITUATION_LENGTH} characters long`);
  }
  return {
    actionId: requiredUuid('actionId', actionId),
    situation,
    outcome: requiredChoice('outcome', outcome, FEEDBACK_OUTCOMES),
  };
}

export function writeFeedback({ actionId, situation, outcome }: Feedback): string {
  return writeXml('actionFeedback', NAMESPACE, { actionId, situation, outcome });
}
