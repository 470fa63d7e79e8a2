import { Arg, Args, Ctx, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { MAX_CASES_PER_CALL } from '../../domain/plans/cases/cases.js';
import { submitNotifications } from '../../domain/plans/upstream/notifications.js';
import { Allow, Routine } from '../../schema/allow.js';
import { CasesImportPayload } from '../../schema/plans/case-import.js';
import {
  Case,
  CaseChange,
  CaseConnection,
  CaseInput,
  CaseNotificationsSubmitPayload,
  CasePayload,
  CasesArgs,
  CasesUpsertPayload,
} from '../../schema/plans/cases.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver()
export class CaseResolver {
  @Allow('PLANS_READ')
  @Query(() => Case, { nullable: true, description: 'Null if there is none.' })
  case(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<Case | null> {
    return docket.plans.cases.find(id);
  }

  @Allow('PLANS_READ')
  @Query(() => CaseConnection, { description: 'By id, which for self-contained cases is the order of arrival.' })
  cases(@Args(() => CasesArgs) args: CasesArgs, @Ctx() { docket }: Context): Promise<Page<Case>> {
    return docket.plans.cases.list(args, { ...args, planId: args.actionPlanId });
  }

  @Allow('CASES_WRITE')
  @Mutation(() => CasesUpsertPayload, {
    description: `Adds or changes up to ${MAX_CASES_PER_CALL} self-contained cases, all or none. No case is ever reopened.`,
  })
  async casesUpsert(
    @Arg('actionPlanId', () => ID) planId: string,
    @Arg('cases', () => [CaseInput]) cases: CaseInput[],
    @Ctx() { docket }: Context,
  ): Promise<CasesUpsertPayload> {
    return { count: cases.length, ...(await docket.plans.cases.upsert(planId, cases)) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => CasesImportPayload, {
    description: 'Reads a CSV file as `docket import cases` does. Good rows are kept even when others are refused.',
  })
  async casesImport(
    @Arg('actionPlanId', () => ID) planId: string,
    @Arg('csv', () => String, { description: "The file's text." }) csv: string,
    @Arg('dryRun', () => Boolean, { defaultValue: false }) dryRun: boolean,
    @Ctx() { docket }: Context,
  ): Promise<CasesImportPayload> {
    return { caseImport: await docket.plans.cases.importText(planId, csv, { dryRun }) };
  }

  @Allow('CASES_WRITE')
  @Routine()
  @Mutation(() => CaseNotificationsSubmitPayload, {
    description:
      'Each string is one caseNotification. Good ones are kept even when others are refused; a repeat is no error.',
  })
  caseNotificationsSubmit(
    @Arg('xml', () => [String]) xml: string[],
    @Ctx() { docket }: Context,
  ): Promise<CaseNotificationsSubmitPayload> {
    return submitNotifications(docket.plans.context, xml);
  }

  @Allow('CASES_WRITE')
  @Mutation(() => CasePayload, {
    description: 'It has answered: stops its actions, and withdraws its unsent letters and e-mails.',
  })
  async caseComplete(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<CasePayload> {
    return { case: await docket.plans.cases.complete(id) };
  }

  @Allow('CASES_WRITE')
  @Mutation(() => CasePayload, {
    description: 'Stops the chase as caseComplete does, but does not count as an answer.',
  })
  async caseClose(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<CasePayload> {
    return { case: await docket.plans.cases.close(id) };
  }

  @Allow('PLANS_READ')
  @Follow(
    () => CaseChange,
    ({ docket }, { id }) => docket.plans.cases.changes.follow(id),
    'With an id: its current state, then each change to it or its actions. Without: changes to any case.',
  )
  caseChanged(@Root() change: Change<Case>, @Arg('id', () => ID, { nullable: true }) _id?: string): Change<Case> {
    return change;
  }
}
