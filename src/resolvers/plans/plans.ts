import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import type { ResponseInterval } from '../../domain/plans/tallies.js';
import type { ActionPlan as PlanRow, PlanJob } from '../../entities/plans/plans.js';
import { Allow } from '../../schema/allow.js';
import { PageArgs } from '../../schema/connection.js';
import { CaseConnection, type Case } from '../../schema/plans/cases.js';
import { ActionCounts, CaseCounts, ResponsePoint } from '../../schema/plans/counts.js';
import { ResponseIntervalEnum } from '../../schema/plans/enums.js';
import {
  ActionPlan,
  ActionPlanChange,
  ActionPlanConnection,
  ActionPlanCreateInput,
  ActionPlanJob,
  ActionPlanJobConnection,
  ActionPlanPayload,
  ActionPlansArgs,
  ActionPlanUpdateInput,
  Selector,
} from '../../schema/plans/plans.js';
import { ActionRule, DraftRecipientsArgs } from '../../schema/plans/rules.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => ActionPlan)
export class ActionPlanResolver {
  @Allow('PLANS_READ')
  @Query(() => ActionPlan, { nullable: true, description: 'By id or by name. Null if there is none.' })
  async actionPlan(
    @Arg('id', () => ID, { nullable: true }) id: string | null,
    @Arg('name', () => String, { nullable: true }) name: string | null,
    @Ctx() { docket }: Context,
  ): Promise<ActionPlan | null> {
    return id ? docket.plans.plans.find(id) : docket.plans.plans.named(name ?? '');
  }

  @Allow('PLANS_READ')
  @Query(() => ActionPlanConnection, { description: 'Newest first.' })
  actionPlans(@Args(() => ActionPlansArgs) args: ActionPlansArgs, @Ctx() { docket }: Context): Promise<Page<PlanRow>> {
    return docket.plans.plans.list(args, args);
  }

  @FieldResolver(() => [Selector])
  selectors(@Root() plan: PlanRow): Selector[] {
    return Object.entries(plan.selectors).map(([name, value]) => ({ name, value }));
  }

  @FieldResolver(() => [ActionRule], { description: 'In the order that they fire. A plan has at most 100.' })
  rules(@Root() plan: PlanRow, @Ctx() { docket }: Context): Promise<ActionRule[]> {
    return docket.plans.rules.ofPlan(plan.id);
  }

  @FieldResolver(() => [String], { description: 'The attributes that its cases have, for filters and placeholders.' })
  async attributeNames(@Root() plan: PlanRow, @Ctx() { docket }: Context): Promise<string[]> {
    return (await docket.plans.plans.attributesOf(plan.id)).map(({ name }) => name);
  }

  @FieldResolver(() => CaseCounts)
  caseCounts(@Root() plan: PlanRow, @Ctx() { docket }: Context): Promise<CaseCounts> {
    return docket.plans.tallies.casesOfPlan(plan.id);
  }

  @FieldResolver(() => ActionCounts)
  actionCounts(@Root() plan: PlanRow, @Ctx() { docket }: Context): Promise<ActionCounts> {
    return docket.plans.tallies.actionsOfPlan(plan.id);
  }

  @FieldResolver(() => [ResponsePoint], {
    description: 'Oldest first. Hours or days in which no case completed are left out.',
  })
  responses(
    @Root() plan: PlanRow,
    @Arg('interval', () => ResponseIntervalEnum, { defaultValue: 'DAY' }) interval: ResponseInterval,
    @Ctx() { docket }: Context,
  ): Promise<ResponsePoint[]> {
    return docket.plans.tallies.responses(plan.id, interval);
  }

  @Allow('PLANS_WRITE', 'PERSONAL_DATA_READ')
  @Query(() => CaseConnection, { description: 'Whom a rule with these filters would contact if it fired now.' })
  actionRulePreview(
    @Arg('actionPlanId', () => ID) planId: string,
    @Args(() => DraftRecipientsArgs) args: DraftRecipientsArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<Case>> {
    return docket.plans.recipientsMatching(planId, args.filters, args);
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionPlanPayload)
  async actionPlanCreate(
    @Arg('input', () => ActionPlanCreateInput) input: ActionPlanCreateInput,
    @Ctx() { docket, actor }: Context,
  ): Promise<ActionPlanPayload> {
    return { actionPlan: await docket.plans.plans.create(actor.name, input) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionPlanPayload)
  async actionPlanUpdate(
    @Arg('id', () => ID) id: string,
    @Arg('input', () => ActionPlanUpdateInput) input: ActionPlanUpdateInput,
    @Ctx() { docket }: Context,
  ): Promise<ActionPlanPayload> {
    return { actionPlan: await docket.plans.plans.update(id, input) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionPlanPayload, { description: 'Letters and e-mails that were already handed over still go.' })
  async actionPlanPause(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ActionPlanPayload> {
    return { actionPlan: await docket.plans.plans.pause(id) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionPlanPayload, {
    description: 'A rule that fell due meanwhile fires if it is under 24 hours late.',
  })
  async actionPlanResume(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ActionPlanPayload> {
    return { actionPlan: await docket.plans.plans.resume(id) };
  }

  @Allow('PLANS_WRITE')
  @Mutation(() => ActionPlanPayload, {
    description: 'Closes its open cases and withdraws what is unsent. It cannot be undone.',
  })
  async actionPlanClose(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ActionPlanPayload> {
    return { actionPlan: await docket.plans.plans.close(id) };
  }

  @Allow('PLANS_READ')
  @Follow(
    () => ActionPlanChange,
    ({ docket }, { id }) => docket.plans.plans.changes.follow(id),
    'With an id: its current state, then each change to it, its rules or its counts. Without: changes to any plan.',
  )
  actionPlanChanged(
    @Root() change: Change<PlanRow>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<PlanRow> {
    return change;
  }
}

@Resolver(() => ActionPlanJob)
export class ActionPlanJobResolver {
  @Allow('PLANS_READ')
  @Query(() => ActionPlanJob, { nullable: true, description: 'Null if it is unknown or purged.' })
  actionPlanJob(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<PlanJob | null> {
    return docket.plans.plans.findJob(id);
  }

  @Allow('PLANS_READ')
  @Query(() => ActionPlanJobConnection, { description: 'Newest first.' })
  actionPlanJobs(
    @Arg('actionPlanId', () => ID) planId: string,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<PlanJob>> {
    return docket.plans.plans.jobs(planId, page);
  }

  @FieldResolver(() => ActionPlan)
  actionPlan(@Root() job: PlanJob, @Ctx() { docket }: Context): Promise<ActionPlan | null> {
    return docket.plans.plans.find(job.planId);
  }

  @FieldResolver(() => ActionRule)
  actionRule(@Root() job: PlanJob, @Ctx() { docket }: Context): Promise<ActionRule | null> {
    return docket.plans.rules.find(job.ruleId);
  }
}
