import { loadMany } from '../../../db/loaders.js';
import type { Sql, Transaction } from '../../../db/sql.js';
import type { Action, ActionType } from '../../../entities/plans/actions.js';
import type { Message } from '../../messages/message.js';
import type { MessageOutbox } from '../../messages/outbox.js';
import type { ActionRequest } from '../../printing/instruction.js';
import { because, words, type Entry } from '../cases/timeline-entry.js';
import { emailComposer } from '../distribution/personalisation.js';
import type { OwnHandler } from './handler.js';

const EMAILS = `select from docket.messages where source_type = 'ACTION' and source_id = a.id::text`;

export const lacksTemplate = (typeName: string): string => `The action type ${typeName} names no Notify template`;

/** An action may make several e-mails, one for each respondent. */
export class NotifyHandler implements OwnHandler {
  readonly endings = {
    REQUEST_COMPLETED: `exists(${EMAILS} and status in ('SENT', 'DELIVERED'))
      and not exists(${EMAILS} and status in ('PENDING', 'HELD'))`,
    REQUEST_DECLINED: `exists(${EMAILS}) and not exists(${EMAILS} and status not in ('FAILED', 'CANCELLED'))`,
  };
  readonly messagesOf: (actionId: string) => Promise<Message[]>;

  constructor(
    db: Sql,
    private readonly emails: MessageOutbox,
  ) {
    this.messagesOf = loadMany({
      read: (ids) => emails.ofSources(db, 'ACTION', ids),
      keyOf: (message) => message.sourceId,
    });
  }

  obstacle({ name, notifyTemplateId }: ActionType): string | undefined {
    return notifyTemplateId ? undefined : lacksTemplate(name);
  }

  send(tx: Transaction, requests: ActionRequest[], { notifyTemplateId, placeholders }: ActionType): Promise<unknown> {
    const compose = emailComposer(placeholders);
    return this.emails.enqueue(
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
    );
  }

  async withdraw(tx: Transaction, actionIds: string[], why: string): Promise<string[]> {
    const messages = await this.emails.withdraw(tx, 'ACTION', actionIds, why);
    if (messages.length === 0) return [];

    const unsent = new Set(messages.map(({ sourceId }) => sourceId));
    for (const { sourceId, status } of await this.emails.ofSources(tx, 'ACTION', [...unsent])) {
      if (status !== 'CANCELLED') unsent.delete(sourceId);
    }
    return [...unsent];
  }

  async timelineOf({ id, actionType }: Action): Promise<Entry[]> {
    return (await this.messagesOf(id)).flatMap((message) => messageEntries(actionType, message));
  }
}

function messageEntries(type: string, { id, status, reason, createdAt, sentAt, finishedAt }: Message): Entry[] {
  const isReceipt = sentAt !== null && status !== 'CANCELLED';
  return [
    [
      createdAt,
      'EMAIL',
      status === 'HELD' ? `${type} e-mail held${because(reason)}` : `${type} e-mail waiting to be sent`,
      id,
    ],
    [sentAt, 'EMAIL', `${type} e-mail sent`, id],
    [finishedAt, isReceipt ? 'RECEIPT' : 'EMAIL', `${type} e-mail ${words(status)}${because(reason)}`, id],
  ];
}
