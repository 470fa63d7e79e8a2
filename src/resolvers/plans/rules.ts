import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import type { ActionRule as RuleRow, RuleStatus } from '../../entities/plans/rules.js';
import { Allow } from '../../schema/allow.js';
import { PageArgs } from '../../schema/connection.js';
import { Payload } from '../../schema/payload.js';
import { ActionType } from '../../schema/plans/action-types.js';
import { CaseConnection, type Case } from '../../schema/plans/cases.js';
import { ActionCounts } from '../../schema/plans/counts.js';
import { RuleStatusEnum } from '../../schema/plans/enums.js';
import { ActionPlan } from '../../schema/plans/plans.js';
import {
  ActionRule,
  ActionRuleChange,
  ActionRuleCreateInput,
  ActionRulePayload,
  ActionRuleUpdateInput,
} from '../../schema/plans/rules.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => ActionRule)
export class ActionRuleResolver {
  @Allow('PLANS_READ')
  @Query(() => ActionRule, { nullable: true, description: 'Null if there is none.' })
  actionRule(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<RuleRow | null> {
    return docket.plans.rules.find(id);
  }

  @Allow('PLANS_READ')
  @Query(() => [ActionRule], { description: 'The 100 earliest with any of these statuses, across all plans.' })
  actionRules(
    @Arg('status', () => [RuleStatusEnum]) status: RuleStatus[],
    @Ctx() { docket }: Context,
  ): Promise<RuleRow[]> {
    return docket.plans.rules.withStatus(status);
  }

  @Allow('PLANS_READ')
  @Query(() => CaseConnection, { description: 'The open cases that meet its filters and have no action from it yet.' })
  actionRuleRecipients(
    @Arg('id', () => ID) id: string,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<Case>> {
    return docket.plans.recipientsOf(id, page);
  }

  @FieldResolver(() => ActionPlan)
  actionPlan(@Root() rule: RuleRow, @Ctx() { docket }: Context): Promise<ActionPlan | null> {
    return docket.plans.plans.find(rule.planId);
  }

  @FieldResolver(() => ActionType)
  actionType(@Root() rule: RuleRow, @Ctx() { docket }: Context): Promise<ActionType | null> {
    return docket.plans.types.find(rule.actionType);
  }

  @FieldResolver(() => ActionCounts)
  actionCounts(@Root() rule: RuleRow, @Ctx() { docket }: Context): Promise<ActionCounts> {
    return docket.plans.tallies.actionsOfRule(rule.id);
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionRulePayload)
  async actionRuleCreate(
    @Arg('actionPlanId', () => ID) planId: string,
    @Arg('input', () => ActionRuleCreateInput) input: ActionRuleCreateInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionRulePayload> {
    return { actionRule: await docket.plans.rules.create(planId, input) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionRulePayload)
  async actionRuleUpdate(
    @Arg('id', () => ID) id: string,
    @Arg('input', () => ActionRuleUpdateInput) input: ActionRuleUpdateInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionRulePayload> {
    return { actionRule: await docket.plans.rules.update(id, input) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => Payload, { description: 'Only while it has made no actions.' })
  actionRuleDelete(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<void> {
    return docket.plans.rules.delete(id);
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionRulePayload, { description: 'Fires it now, whatever its time. No case gets a rule twice.' })
  async actionRuleFire(@Arg('id', () => ID) id: string, @Ctx() { docket, actor }: Context): Promise<ActionRulePayload> {
    return { actionRule: await docket.plans.rules.fire(id, actor.name) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionRulePayload, {
    description: 'It will not fire, unless it is given a new time or fired by hand.',
  })
  async actionRuleSkip(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ActionRulePayload> {
    return { actionRule: await docket.plans.rules.skip(id) };
  }

  @Allow('PLANS_READ')
  @Follow(
    () => ActionRuleChange,
    ({ docket }, { id }) => docket.plans.rules.changes.follow(id),
    'With an id: its current state, then each change to it, its progress or its counts. Without: changes to any rule.',
  )
  actionRuleChanged(
    @Root() change: Change<RuleRow>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<RuleRow> {
    return change;
  }
}
