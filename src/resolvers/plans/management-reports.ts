import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import { Allow } from '../../schema/allow.js';
import { PageArgs } from '../../schema/connection.js';
import {
  ManagementReport,
  ManagementReportConnection,
  ManagementReportPayload,
  ManagementReportRow,
} from '../../schema/plans/management-reports.js';
import type { Context } from '../context.js';

@Resolver(() => ManagementReport)
export class ManagementReportResolver {
  @Allow('PLANS_READ')
  @Query(() => ManagementReport, { nullable: true, description: 'Without an id, the latest. Null if there is none.' })
  managementReport(
    @Arg('id', () => ID, { nullable: true }) id: string | null,
    @Ctx() { docket }: Context,
  ): Promise<ManagementReport | null> {
    return id ? docket.plans.managementReports.find(id) : docket.plans.managementReports.latest();
  }

  @Allow('PLANS_READ')
  @Query(() => ManagementReportConnection, { description: 'Newest first.' })
  managementReports(@Args(() => PageArgs) page: PageArgs, @Ctx() { docket }: Context): Promise<Page<ManagementReport>> {
    return docket.plans.managementReports.list(page);
  }

  @FieldResolver(() => [ManagementReportRow], { description: 'By plan, trigger time and start date.' })
  rows(@Root() { id }: ManagementReport, @Ctx() { docket }: Context): Promise<ManagementReportRow[]> {
    return docket.plans.managementReports.rowsOf(id);
  }

  @FieldResolver(() => String, { description: 'The rows as CSV. The address needs the same permission.' })
  downloadUrl(@Root() { id }: ManagementReport, @Ctx() { docket }: Context): string {
    return `${docket.settings.server.publicUrl}/downloads/management-reports/${id}`;
  }

  @Allow('PLANS_WRITE', 'SCHEDULES_MANAGE')
  @Mutation(() => ManagementReportPayload, { description: 'Makes one now, besides those made on schedule.' })
  async managementReportRun(@Ctx() { docket }: Context): Promise<ManagementReportPayload> {
    return { managementReport: await docket.plans.managementReports.make() };
  }
}
