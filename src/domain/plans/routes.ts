import type { Handler } from '../../entities/plans/actions.js';
import type { Route } from '../../gateways/amqp/topology.js';
import { actionQueue, FEEDBACK as FEEDBACK_QUEUE, PRINTER } from '../printing/topology.js';

type Queue = Route & { queue: string };

/** A queue, and the two that keep what its consumer could not use. All three are bound with the same key. */
function inbound(
  source: Queue,
  side: string,
  invalidQueue: string,
): Record<'source' | 'deadLetter' | 'invalid', Queue> {
  const { routingKey, queue } = source;
  return {
    source,
    deadLetter: { exchange: `${side}-deadletter-exchange`, routingKey, queue: `${queue}DLQ` },
    invalid: { exchange: `${side}-invalid-exchange`, routingKey, queue: invalidQueue },
  };
}

const LIFECYCLE_QUEUE: Queue = {
  exchange: 'case-outbound-exchange',
  routingKey: 'Case.LifecycleEvents.binding',
  queue: 'Case.LifecycleEvents',
  deadLetterExchange: 'case-deadletter-exchange',
};

export const CASE_NOTIFICATIONS = inbound(LIFECYCLE_QUEUE, 'case', 'Case.InvalidCaseNotifications');
export const FEEDBACK = inbound(FEEDBACK_QUEUE, 'action', 'Action.InvalidActionFeedback');

export const NOTIFICATION_ECHO: Route = {
  exchange: PRINTER.exchange,
  routingKey: 'Action.CaseNotificationHandled.binding',
};

export const HANDLER_QUEUES: Record<Handler, Queue> = {
  PRINTER,
  NOTIFY: actionQueue('Action.Notify'),
  FIELD: actionQueue('Action.Field'),
};
