import { Arg, Args, Ctx, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import type { SavedRecord } from '../../domain/records/saved-record.js';
import { demandAllTables } from '../../domain/retention/index.js';
import type { RetentionRule as Rule } from '../../domain/retention/rule.js';
import type { RetentionRuns } from '../../domain/retention/runs.js';
import { RetentionRunStatus, type RetentionRunRow } from '../../entities/retention.js';
import { Allow } from '../../schema/allow.js';
import { PageArgs } from '../../schema/connection.js';
import {
  BankHolidays,
  ExpiringRecordConnection,
  RetentionPreview,
  RetentionRule,
  RetentionRun,
  RetentionRunChange,
  RetentionRunConnection,
  RetentionRunPayload,
} from '../../schema/retention.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

function runsFor({ docket, actor }: Context): RetentionRuns {
  demandAllTables(actor);
  return docket.retention.runs;
}

@Resolver()
class RetentionResolver {
  @Allow('RETENTION_READ')
  @Query(() => [RetentionRule], {
    description: 'In the order configured. Where several cover a record, the earliest expiry wins.',
  })
  retentionRules(@Ctx() { docket, actor }: Context): Rule[] {
    return docket.retention.rules(actor);
  }

  @Allow('RETENTION_READ')
  @Query(() => [RetentionPreview], { description: 'One for each table that has a rule.' })
  retentionPreview(
    @Arg('days', () => Int, { defaultValue: 14, description: 'How far to look ahead, from 0 to 366.' }) days: number,
    @Ctx() { docket, actor }: Context,
  ): Promise<RetentionPreview[]> {
    return docket.retention.forecast.preview(actor, days);
  }

  @Allow('RETENTION_READ', 'RECORDS_READ')
  @Query(() => ExpiringRecordConnection, {
    description: 'Records about to expire, and any overdue, in primary key order.',
  })
  expiringRecords(
    @Arg('table', () => String) table: string,
    @Arg('withinDays', () => Int, { defaultValue: 7, description: 'Calendar days from today, from 0 to 366.' })
    withinDays: number,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { docket, actor }: Context,
  ): Promise<Page<SavedRecord>> {
    return docket.retention.forecast.expiring(actor, table, withinDays, page);
  }

  @Allow('RETENTION_READ')
  @Query(() => BankHolidays)
  bankHolidays(@Ctx() { docket }: Context): BankHolidays {
    return docket.retention.holidays;
  }

  @Allow('RETENTION_READ', 'RETENTION_RUN')
  @Query(() => RetentionRun, { nullable: true })
  retentionRun(@Arg('id', () => ID) id: string, @Ctx() context: Context): Promise<RetentionRunRow | null> {
    return runsFor(context).find(id);
  }

  @Allow('RETENTION_READ')
  @Query(() => RetentionRunConnection, { description: 'Newest first.' })
  retentionRuns(
    @Args(() => PageArgs) page: PageArgs,
    @Arg('status', () => RetentionRunStatus, { nullable: true }) status: RetentionRunStatus | undefined,
    @Ctx() context: Context,
  ): Promise<Page<RetentionRunRow>> {
    return runsFor(context).list(page, status);
  }

  @Allow('RETENTION_RUN')
  @Mutation(() => RetentionRunPayload, { description: 'Returns at once. A run that is still queued is shared.' })
  async retentionRunStart(@Ctx() { docket, actor }: Context): Promise<RetentionRunPayload> {
    return { retentionRun: await docket.retention.requestRun(actor) };
  }

  @Allow('RETENTION_READ', 'RETENTION_RUN')
  @Follow(() => RetentionRunChange, (context, { id }) => runsFor(context).follower.follow(id))
  retentionRunChanged(
    @Root() change: Change<RetentionRunRow>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<RetentionRunRow> {
    return change;
  }
}

export const retentionResolvers = [RetentionResolver];
