import { Arg, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Change } from '../../db/subscriber.js';
import { ALL_PAUSES } from '../../domain/messages/pauses.js';
import { Allow } from '../../schema/allow.js';
import {
  MessageCount,
  MessageSending,
  MessageSendingChange,
  MessageSendingPayload,
} from '../../schema/messages/sending.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => MessageSending)
export class MessageSendingResolver {
  @FieldResolver(() => Boolean, { description: 'False if Notify has no settings, so that e-mails wait.' })
  configured(@Ctx() { docket }: Context): boolean {
    return docket.messages.sender !== undefined;
  }

  @FieldResolver(() => Int, { description: 'How much of the daily limit has gone since midnight UTC.' })
  usedToday(@Ctx() { docket }: Context): Promise<number> {
    return docket.messages.allowance.usedToday();
  }

  @FieldResolver(() => Int, { description: 'Bulk mail stops at 95% of this.' })
  dailyLimit(@Ctx() { docket }: Context): number {
    return docket.settings.messages.perDay;
  }

  @FieldResolver(() => [MessageCount], { description: 'A kind and status with no messages is left out.' })
  counts(@Ctx() { docket }: Context): Promise<MessageCount[]> {
    return docket.messages.tallies.counts();
  }

  @Allow('MESSAGES_READ')
  @Query(() => MessageSending)
  messageSending(@Ctx() { docket }: Context): Promise<MessageSending> {
    return docket.messages.sending();
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessageSendingPayload, {
    description: 'Pauses one template, or all e-mail. Requests in flight finish.',
  })
  async messageSendingPause(
    @Arg('templateId', () => ID, { nullable: true }) templateId: string | null | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<MessageSendingPayload> {
    await docket.messages.pauses.pause(actor, templateId);
    return { messageSending: await docket.messages.sending() };
  }

  @Allow('MESSAGES_OPERATE')
  @Mutation(() => MessageSendingPayload, { description: 'Ends one pause, or all of them, whatever their cause.' })
  async messageSendingResume(
    @Arg('pauseId', () => ID, { nullable: true }) pauseId: string | null | undefined,
    @Ctx() { docket }: Context,
  ): Promise<MessageSendingPayload> {
    await docket.messages.pauses.resume(pauseId);
    return { messageSending: await docket.messages.sending() };
  }

  @Allow('MESSAGES_READ')
  @Follow(
    () => MessageSendingChange,
    ({ docket }) => docket.messages.sendingFollower.follow(ALL_PAUSES),
    'The current state, then each time that a pause begins, changes or ends.',
  )
  messageSendingChanged(@Root() change: Change<MessageSending>): Change<MessageSending> {
    return change;
  }
}
