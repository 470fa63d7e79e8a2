import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { demand } from '../../domain/access/actor.js';
import { demandSomeMessages, mayRead } from '../../domain/messages/access.js';
import type { Message } from '../../domain/messages/message.js';
import { Allow, Public } from '../../schema/allow.js';
import { Attempt } from '../../schema/attempt.js';
import {
  MessageChange,
  MessageConnection,
  MessageContent,
  MessageCorrectionInput,
  MessagePayload,
  MessagesArgs,
  MessageSelectionArgs,
  MessagesPayload,
  MessageType,
} from '../../schema/messages/message.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

const OWN_ONLY = 'Without MESSAGES_READ, a filer or a filing key sees only its own confirmations.';
const ATTEMPTS_SHOWN = 100;

@Resolver(() => MessageType)
export class MessageResolver {
  @FieldResolver(() => [Attempt], { description: `The last ${ATTEMPTS_SHOWN}, oldest first.` })
  async attempts(@Root() { id }: Message, @Ctx() { docket }: Context): Promise<Attempt[]> {
    return (await docket.messages.queue.attemptsOf(id)).slice(-ATTEMPTS_SHOWN);
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => MessageContent, { nullable: true, description: 'Null once purged.' })
  content(@Root() { id }: Message, @Ctx() { docket }: Context): Promise<MessageContent | null> {
    return docket.messages.contents.of(id);
  }

  @Public()
  @Query(() => MessageType, { nullable: true, description: OWN_ONLY })
  async message(@Arg('id', () => ID) id: string, @Ctx() { docket, actor }: Context): Promise<Message | null> {
    demandSomeMessages(actor);
    const message = await docket.messages.find(id);
    return message && mayRead(actor, message) ? message : null;
  }

  @Allow('MESSAGES_READ')
  @Query(() => MessageConnection, { description: 'Newest first.' })
  messages(
    @Args(() => MessagesArgs) { first, after, ...filter }: MessagesArgs,
    @Ctx() { docket, actor }: Context,
  ): Promise<Page<Message>> {
    if (filter.recipient) demand(actor, 'PERSONAL_DATA_READ');
    return docket.messages.list({ first, after }, filter);
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessagePayload, {
    description: 'Sends a failed, held or waiting message as soon as is safe, with any corrections.',
  })
  async messageRetry(
    @Arg('id', () => ID) id: string,
    @Arg('input', () => MessageCorrectionInput, { nullable: true }) input: MessageCorrectionInput | null | undefined,
    @Arg('sendAgain', () => Boolean, {
      nullable: true,
      description: 'Needed for a held message that may have been sent already.',
    })
    sendAgain: boolean | null | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<MessagePayload> {
    // Whoever can redirect a message can read it.
    if (input?.recipient) demand(actor, 'PERSONAL_DATA_READ');
    await docket.messages.controls.retry(id, { ...input }, sendAgain ?? false);
    return { message: await docket.messages.find(id) };
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessagePayload, {
    description:
      'One in flight or in doubt is cancelled only if Notify proves not to have it. A failed one stays FAILED, and leaves the overview.',
  })
  async messageCancel(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<MessagePayload> {
    await docket.messages.controls.cancel(id);
    return { message: await docket.messages.find(id) };
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessagesPayload, {
    description: 'As messageRetry, passing over any that need a correction or sendAgain.',
  })
  async messagesRetry(
    @Args(() => MessageSelectionArgs) selection: MessageSelectionArgs,
    @Ctx() { docket }: Context,
  ): Promise<MessagesPayload> {
    return { count: await docket.messages.controls.retryMany(selection) };
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessagesPayload, { description: 'As messageCancel, passing over any that have been sent.' })
  async messagesCancel(
    @Args(() => MessageSelectionArgs) selection: MessageSelectionArgs,
    @Ctx() { docket }: Context,
  ): Promise<MessagesPayload> {
    return { count: await docket.messages.controls.cancelMany(selection) };
  }

  @Public()
  @Follow(
    () => MessageChange,
    ({ docket, actor }, { id }) => {
      demandSomeMessages(actor);
      return docket.messages.follower.follow(id, (message) => mayRead(actor, message));
    },
    `With an id: its current state, then each change. Without: changes to any. ${OWN_ONLY}`,
  )
  messageChanged(
    @Root() change: Change<Message>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<Message> {
    return change;
  }
}
