import { readFields, readRoot, requiredChoice, requiredUuid } from '../../../support/xml.js';

const NAMESPACE = 'http://ons.gov.uk/ctp/response/casesvc/message/notification';
const TYPES = ['ACTIVATED', 'REPLACED', 'ACTIONPLAN_CHANGED', 'DISABLED', 'DEACTIVATED'] as const;
const SAMPLE_UNIT_TYPES = ['B', 'BI', 'H', 'HI'] as const;
const FIELDS = [
  'caseId',
  'actionPlanId',
  'exerciseId',
  'notificationType',
  'sampleUnitId',
  'partyId',
  'sampleUnitType',
] as const;

/** The case service's word that a case began, moved or ended. */
export interface CaseNotification {
  caseId: string;
  actionPlanId: string;
  exerciseId: string;
  notificationType: (typeof TYPES)[number];
  sampleUnitId: string | null;
  partyId: string | null;
  sampleUnitType: (typeof SAMPLE_UNIT_TYPES)[number] | null;
}

/** Throws an XmlError that says what is wrong. */
export function readCaseNotification(xml: string): CaseNotification {
  const fields = readFields(readRoot(xml, 'caseNotification', NAMESPACE), FIELDS);
  const { sampleUnitId, partyId, sampleUnitType } = fields;
  return {
    caseId: requiredUuid('caseId', fields.caseId),
    actionPlanId: requiredUuid('actionPlanId', fields.actionPlanId),
    exerciseId: requiredUuid('exerciseId', fields.exerciseId),
    notificationType: requiredChoice('notificationType', fields.notificationType, TYPES),
    sampleUnitId: sampleUnitId ? requiredUuid('sampleUnitId', sampleUnitId) : null,
    partyId: partyId ? requiredUuid('partyId', partyId) : null,
    sampleUnitType: sampleUnitType ? requiredChoice('sampleUnitType', sampleUnitType, SAMPLE_UNIT_TYPES) : null,
  };
}
