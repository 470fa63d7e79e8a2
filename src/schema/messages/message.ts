import { ArgsType, Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import { MAX_SELECTED } from '../../domain/messages/controls.js';
import type { Message } from '../../domain/messages/message.js';
import { MessageKind, MessageSourceType, MessageStatus } from '../../entities/messages.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { JsonScalar } from '../scalars.js';

registerEnumType(MessageKind, {
  name: 'MessageKind',
  valuesConfig: { CONFIRMATION: { description: 'Goes ahead of bulk mail.' } },
});
registerEnumType(MessageSourceType, { name: 'MessageSourceType' });
registerEnumType(MessageStatus, {
  name: 'MessageStatus',
  valuesConfig: {
    HELD: { description: 'Waits for a person to retry or cancel it.' },
    SENT: { description: 'Notify took it, and has not yet said whether it arrived.' },
  },
});

@ObjectType('Message', { description: 'An e-mail, sent through GOV.UK Notify.' })
export class MessageType implements Message {
  @Field(() => ID, { description: 'Also its reference at Notify.' })
  id!: string;

  @Field(() => MessageKind)
  kind!: Message['kind'];

  @Field(() => MessageStatus)
  status!: Message['status'];

  @Field(() => MessageSourceType, { description: 'What caused it.' })
  sourceType!: Message['sourceType'];

  @Field(() => ID, { description: 'The id of the report or action.' })
  sourceId!: string;

  @Field(() => ID, { nullable: true, description: "Notify's template; null if it is held for want of one." })
  templateId?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'Why it is held, failed, cancelled or still pending; null if all is well.',
  })
  reason?: string | null;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, {
    name: 'nextAttemptAt',
    nullable: true,
    description: 'The earliest that it will be tried; null unless pending.',
  })
  dueAt?: Date | null;

  @Field(() => Date, {
    nullable: true,
    description: 'When a send began that Notify may have taken; null if there is no such doubt.',
  })
  doubtSince?: Date | null;

  @Field(() => String, {
    nullable: true,
    description: 'Why it will never be sent, or sent again; null if nobody has stopped it.',
  })
  cancelReason?: string | null;

  @Field(() => ID, { nullable: true, description: 'Null until Notify takes it.' })
  notifyId?: string | null;

  @Field(() => Date, { nullable: true, description: 'Null until Notify takes it.' })
  sentAt?: Date | null;

  @Field(() => Date, { nullable: true, description: 'Null until it is delivered, fails or is cancelled.' })
  finishedAt?: Date | null;

  @Field(() => Date, { nullable: true, description: 'Null while its recipient and content are kept.' })
  purgedAt?: Date | null;
}

export const MessageConnection = connectionOf(MessageType, 'Message');
export const MessageChange = changeOf(MessageType, 'message', 'Message');

@ObjectType()
export class MessageContent {
  @Field(() => String, { nullable: true, description: 'Null if the message is held for want of one.' })
  recipient!: string | null;

  @Field(() => JsonScalar, { description: "Values for the template's placeholders, by name." })
  personalisation!: Record<string, string>;

  @Field(() => String, { nullable: true, description: 'As Notify rendered it; null until then.' })
  subject!: string | null;

  @Field(() => String, { nullable: true, description: 'Markdown, as Notify rendered it; null until then.' })
  body!: string | null;
}

@ArgsType()
export class MessagesArgs extends PageArgs {
  @Field(() => MessageStatus, { nullable: true })
  status?: MessageStatus | null;

  @Field(() => MessageKind, { nullable: true })
  kind?: MessageKind | null;

  @Field(() => MessageSourceType, { nullable: true })
  sourceType?: MessageSourceType | null;

  @Field(() => ID, { nullable: true })
  sourceId?: string | null;

  @Field(() => String, { nullable: true, description: 'A whole address, in any case. Needs PERSONAL_DATA_READ.' })
  recipient?: string | null;
}

@InputType({ description: 'What is left out stays as it is.' })
export class MessageCorrectionInput {
  @Field(() => String, { nullable: true })
  recipient?: string | null;

  @Field(() => ID, { nullable: true })
  templateId?: string | null;

  @Field(() => JsonScalar, { nullable: true, description: 'Text values to add or replace, by name.' })
  personalisation?: unknown;
}

@ArgsType()
export class MessageSelectionArgs {
  @Field(() => [ID], { nullable: true, description: 'Give these, a status, or both.' })
  ids?: string[] | null;

  @Field(() => MessageStatus, { nullable: true })
  status?: MessageStatus | null;

  @Field(() => MessageKind, { nullable: true })
  kind?: MessageKind | null;

  @Field(() => ID, { nullable: true, description: 'The newest message that was seen. Later ones are left alone.' })
  upTo?: string | null;
}

@ObjectType()
export class MessagePayload extends Payload {
  @Field(() => MessageType, { nullable: true, description: 'Null when userErrors is not empty.' })
  message?: Message | null;
}

@ObjectType()
export class MessagesPayload extends Payload {
  @Field(() => Int, { nullable: true, description: `How many were changed: the oldest ${MAX_SELECTED} at most.` })
  count?: number;
}
