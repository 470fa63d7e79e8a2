import type { Transaction } from '../../../db/sql.js';
import type { ActionType, Handler } from '../../../entities/plans/actions.js';
import { writeInstruction, type ActionCancel, type ActionRequest } from '../../printing/instruction.js';
import type { Context } from '../context.js';
import { HANDLER_QUEUES } from '../routes.js';

/** A way out of Docket. Sending only stores the requests, in the caller's transaction. */
export interface Channel {
  route: 'DIRECT' | 'AMQP';
  /** What a person must put right before anything can be sent. */
  obstacle?: string;
  send(tx: Transaction, requests: ActionRequest[]): Promise<unknown>;
}

export function channelFor(context: Context, type: ActionType): Channel {
  const { handler } = type;
  if (handler === 'FIELD' || context.settings.plans.routes[handler] === 'AMQP') return brokerChannel(context, type);
  const own = context.ownHandlers[handler];
  return { route: 'DIRECT', obstacle: own.obstacle?.(type), send: (tx, requests) => own.send(tx, requests, type) };
}

export function publishInstructions(
  { broker }: Context,
  tx: Transaction,
  handler: Handler,
  instructions: (ActionRequest | ActionCancel)[],
): Promise<void> {
  const messages = instructions.map((instruction) => ({
    contentType: 'text/xml',
    body: writeInstruction(instruction),
  }));
  return broker.add(tx, HANDLER_QUEUES[handler], messages);
}

function brokerChannel(context: Context, { handler }: ActionType): Channel {
  return {
    route: 'AMQP',
    obstacle: context.settings.amqpUrl
      ? undefined
      : 'Its handler is reached through RabbitMQ. Set AMQP_URL, then retry it',
    send: (tx, requests) => publishInstructions(context, tx, handler, requests),
  };
}
