import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import type { Message } from '../../domain/messages/message.js';
import type { Action as ActionRow } from '../../entities/plans/actions.js';
import { Allow } from '../../schema/allow.js';
import { Attempt } from '../../schema/attempt.js';
import { MessageType } from '../../schema/messages/message.js';
import { ActionType } from '../../schema/plans/action-types.js';
import {
  Action,
  ActionChange,
  ActionConnection,
  ActionCreateInput,
  ActionFeedbackInput,
  ActionHistoryEntry,
  ActionPayload,
  ActionsArgs,
  ActionsPayload,
  ActionsRetryArgs,
  ActionsRetryPayload,
  ActionUpdateInput,
} from '../../schema/plans/actions.js';
import { Case } from '../../schema/plans/cases.js';
import { ActionPlan } from '../../schema/plans/plans.js';
import { ActionRule } from '../../schema/plans/rules.js';
import { PrintRequest } from '../../schema/printing/letters.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver()
export class ActionResolver {
  @Allow('PLANS_READ')
  @Query(() => Action, { nullable: true, description: 'Null if there is none.' })
  action(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<Action | null> {
    return docket.plans.actions.find(id);
  }

  @Allow('PLANS_READ')
  @Query(() => ActionConnection, { description: 'Newest first.' })
  actions(@Args(() => ActionsArgs) args: ActionsArgs, @Ctx() { docket }: Context): Promise<Page<Action>> {
    return docket.plans.actions.list(args, { ...args, planId: args.actionPlanId, ruleId: args.actionRuleId });
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionPayload, { description: 'Contacts one open case, outside any rule.' })
  async actionCreate(
    @Arg('caseId', () => ID) caseId: string,
    @Arg('idempotencyKey', () => String) key: string,
    @Arg('input', () => ActionCreateInput) input: ActionCreateInput,
    @Ctx() { docket, actor }: Context,
  ): Promise<ActionPayload> {
    return { action: await docket.plans.actions.create(actor, caseId, key, input) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionPayload)
  async actionUpdate(
    @Arg('id', () => ID) id: string,
    @Arg('input', () => ActionUpdateInput) input: ActionUpdateInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionPayload> {
    return { action: await docket.plans.actions.update(id, input) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionPayload, { description: "Records a handler's response. The case service is not told." })
  async actionFeedback(
    @Arg('id', () => ID) id: string,
    @Arg('input', () => ActionFeedbackInput) input: ActionFeedbackInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionPayload> {
    return { action: await docket.plans.actions.recordFeedback(id, input) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionsPayload, {
    description: 'Stops what can still be stopped. The case stays open for later rules.',
  })
  async caseActionsCancel(
    @Arg('caseId', () => ID) caseId: string,
    @Ctx() { docket }: Context,
  ): Promise<ActionsPayload> {
    return { actions: await docket.plans.actions.cancelForCase(caseId) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionsPayload, { description: 'Submits ABORTED actions of open cases again, all or none.' })
  async actionsRerun(@Arg('ids', () => [ID]) ids: string[], @Ctx() { docket }: Context): Promise<ActionsPayload> {
    return { actions: await docket.plans.actions.rerun(ids) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => ActionsRetryPayload, {
    description: 'Puts held and failed actions back in the queue, with fresh attempts.',
  })
  async actionsRetry(
    @Args(() => ActionsRetryArgs) args: ActionsRetryArgs,
    @Ctx() { docket }: Context,
  ): Promise<ActionsRetryPayload> {
    return { count: await docket.plans.actions.retry({ ...args, planId: args.actionPlanId }) };
  }

  @Allow('PLANS_READ')
  @Follow(() => ActionChange, ({ docket }, { id }) => docket.plans.actions.changes.follow(id))
  actionChanged(@Root() change: Change<Action>, @Arg('id', () => ID, { nullable: true }) _id?: string): Change<Action> {
    return change;
  }
}

@Resolver(() => Action)
export class ActionFieldResolver {
  @FieldResolver(() => ActionType)
  actionType(@Root() action: ActionRow, @Ctx() { docket }: Context): Promise<ActionType | null> {
    return docket.plans.types.find(action.actionType);
  }

  @FieldResolver(() => Case)
  case(@Root() { caseId }: ActionRow, @Ctx() { docket }: Context): Promise<Case | null> {
    return docket.plans.cases.find(caseId);
  }

  @FieldResolver(() => ActionPlan, { description: 'The plan that its case was in when it was made.' })
  actionPlan(@Root() { planId }: ActionRow, @Ctx() { docket }: Context): Promise<ActionPlan | null> {
    return docket.plans.plans.find(planId);
  }

  @FieldResolver(() => ActionRule, { nullable: true, description: 'Null if it was made by hand.' })
  async actionRule(@Root() { ruleId }: ActionRow, @Ctx() { docket }: Context): Promise<ActionRule | null> {
    return ruleId ? docket.plans.rules.find(ruleId) : null;
  }

  @FieldResolver(() => Boolean)
  manuallyCreated(@Root() { ruleId }: ActionRow): boolean {
    return !ruleId;
  }

  @FieldResolver(() => [Attempt], { description: 'Its failed look-ups, oldest first.' })
  attempts(@Root() { id }: ActionRow, @Ctx() { docket }: Context): Promise<Attempt[]> {
    return docket.plans.timelines.attemptsOf(id);
  }

  @FieldResolver(() => [ActionHistoryEntry], { description: 'Oldest first.' })
  history(@Root() { id }: ActionRow, @Ctx() { docket }: Context): Promise<ActionHistoryEntry[]> {
    return docket.plans.timelines.historyOf(id);
  }

  @Allow('PRINTING_READ')
  @FieldResolver(() => PrintRequest, { nullable: true, description: 'Its letter. Null if Docket holds none.' })
  printRequest(@Root() { id }: ActionRow, @Ctx() { docket }: Context): Promise<PrintRequest | null> {
    return docket.printing.letters.find(id);
  }

  @Allow('MESSAGES_READ')
  @FieldResolver(() => [MessageType], { description: 'Its e-mails, one for each recipient.' })
  messages(@Root() { id }: ActionRow, @Ctx() { docket }: Context): Promise<Message[]> {
    return docket.plans.notify.messagesOf(id);
  }
}
