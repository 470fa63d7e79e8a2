import type { Transaction } from '../../../db/sql.js';
import type { ActionType, Handler } from '../../../entities/plans/actions.js';
import { writeInstruction, type ActionCancel, type ActionRequest } from '../../printing/instruction.js';
import { storeLetters } from '../../printing/letter-store.js';
import type { Context } from '../context.js';
import { HANDLER_QUEUES } from '../routes.js';
import { emailComposer } from './personalisation.js';

/** A way out of Docket. Sending only stores the requests, in the caller's transaction. */
export interface Channel {
  route: 'DIRECT' | 'AMQP';
  /** What a person must put right before anything can be sent. */
  obstacle?: string;
  send(tx: Transaction, requests: ActionRequest[]): Promise<unknown>;
}

export function channelFor(context: Context, type: ActionType): Channel {
  if (context.settings.plans.routes[type.handler] === 'AMQP') return brokerChannel(context, type);
  return type.handler === 'NOTIFY' ? emailChannel(context, type) : letterChannel;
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

const letterChannel: Channel = {
  route: 'DIRECT',
  send: (tx, requests) =>
    storeLetters(
      tx,
      requests.map(({ actionId, letter }) => ({ actionId, letter })),
    ),
};

export const lacksTemplate = (typeName: string): string => `The action type ${typeName} names no Notify template`;

function emailChannel({ emails }: Context, { name, notifyTemplateId, placeholders }: ActionType): Channel {
  const compose = emailComposer(placeholders);
  return {
    route: 'DIRECT',
    obstacle: notifyTemplateId ? undefined : lacksTemplate(name),
    send: (tx, requests) =>
      emails.enqueue(
        tx,
        requests.map(({ actionId, letter }) => {
          const { recipient, personalisation, missing } = compose(letter);
          return {
            kind: 'BULK',
            source: { type: 'ACTION', id: actionId },
            templateId: notifyTemplateId ?? null,
            recipient,
            personalisation,
            untrustedKeys: Object.keys(personalisation),
            holdReason: missing.length > 0 ? `The case has no ${missing.join(', ')}` : null,
          };
        }),
      ),
  };
}
