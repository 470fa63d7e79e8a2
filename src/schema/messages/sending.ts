import { Field, ID, Int, ObjectType, registerEnumType } from 'type-graphql';
import { MessageKind, MessagePauseCause, MessageStatus } from '../../entities/messages.js';
import { changeOf } from '../change.js';
import { Payload } from '../payload.js';

registerEnumType(MessagePauseCause, {
  name: 'MessagePauseCause',
  valuesConfig: {
    MISCONFIGURATION: { description: "Notify refused the key, the service's settings or a template." },
    DAILY_LIMIT: { description: 'Notify will take no more until midnight UTC.' },
  },
});

@ObjectType({ description: 'A reason why e-mails are waiting. A pause fails none of them.' })
export class MessagePause {
  @Field(() => ID)
  id!: string;

  @Field(() => MessagePauseCause)
  cause!: `${MessagePauseCause}`;

  @Field(() => ID, { nullable: true, description: 'Null if all e-mail is paused.' })
  templateId?: string | null;

  @Field(() => String)
  reason!: string;

  @Field(() => Date)
  since!: Date;

  @Field(() => Date, {
    nullable: true,
    description: 'When one e-mail will next be tried; null if only an admin can end the pause.',
  })
  probeAt?: Date | null;
}

@ObjectType()
export class MessageCount {
  @Field(() => MessageKind)
  kind!: `${MessageKind}`;

  @Field(() => MessageStatus)
  status!: `${MessageStatus}`;

  @Field(() => Int)
  count!: number;
}

@ObjectType({ description: 'The state of e-mail as a whole.' })
export class MessageSending {
  @Field(() => [MessagePause], { description: 'Oldest first.' })
  pauses!: MessagePause[];
}

export const MessageSendingChange = changeOf(MessageSending, 'messageSending');

@ObjectType()
export class MessageSendingPayload extends Payload {
  @Field(() => MessageSending, { nullable: true, description: 'Null when userErrors is not empty.' })
  messageSending?: MessageSending;
}
