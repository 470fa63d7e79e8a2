import type { Route } from '../../gateways/amqp/topology.js';

const DEAD_LETTER_EXCHANGE = 'action-deadletter-exchange';

/** Senders declare these queues too, and RabbitMQ refuses a declaration that differs in any argument. */
export function actionQueue(queue: string): Route & { queue: string } {
  return {
    exchange: 'action-outbound-exchange',
    routingKey: `${queue}.binding`,
    queue,
    deadLetterExchange: DEAD_LETTER_EXCHANGE,
  };
}

export const PRINTER = actionQueue('Action.Printer');
export const FEEDBACK = actionQueue('Action.Feedback');

export const PRINTER_DEAD_LETTERS: Route = {
  exchange: DEAD_LETTER_EXCHANGE,
  routingKey: PRINTER.routingKey,
  queue: 'Action.PrinterDLQ',
};

export const INVALID_INSTRUCTIONS: Route = {
  exchange: 'action-invalid-exchange',
  routingKey: 'Action.ActionInstruction.binding',
  queue: 'Action.InvalidActionInstructions',
};

export const EVENTS: Route = { exchange: 'event-message-outbound-exchange', type: 'fanout', routingKey: '' };
