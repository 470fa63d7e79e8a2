import type { Handler } from '../../entities/plans/actions.js';
import type { SurveyServices } from '../../gateways/survey-services/survey-services.js';
import type { Core } from '../area.js';
import type { BrokerOutbox } from '../broker/outbox.js';
import type { Records } from '../records/index.js';
import type { OwnHandler } from './handlers/handler.js';

/** What the parts of this area are built on. */
export interface Context extends Core {
  broker: BrokerOutbox;
  /** The field service is reached only through the broker. */
  ownHandlers: Record<Exclude<Handler, 'FIELD'>, OwnHandler>;
  records: Pick<Records, 'tableNames' | 'submittedAmong'>;
  /** Absent when only self-contained cases are in use. */
  services?: SurveyServices;
}

export const TOPICS = { plan: 'action-plan', rule: 'action-rule', case: 'case', action: 'action' } as const;

export const JOBS = {
  execution: 'plans-execution',
  distribution: 'plans-distribution',
  upstream: 'plans-upstream-distribution',
  sync: 'plans-upstream-sync',
} as const;
