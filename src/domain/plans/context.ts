import type { SurveyServices } from '../../gateways/survey-services/survey-services.js';
import type { Core } from '../area.js';
import type { BrokerOutbox } from '../broker/outbox.js';
import type { MessageOutbox } from '../messages/outbox.js';
import type { Records } from '../records/index.js';
import type { OwnHandler } from './handlers/handler.js';

/** What the parts of this area are built on. */
export interface Context extends Core {
  broker: BrokerOutbox;
  emails: MessageOutbox;
  ownHandlers: OwnHandler[];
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

export function distinct<Value>(values: Iterable<Value | null | undefined>): Value[] {
  return [...new Set(values)].filter((value) => value !== null && value !== undefined);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
