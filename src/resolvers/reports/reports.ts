import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { demand } from '../../domain/access/actor.js';
import type { Message } from '../../domain/messages/message.js';
import { maySee, maySeeConfirmation, maySeeFilerEmail } from '../../domain/reports/access.js';
import { ArchiveAction } from '../../domain/reports/archive.js';
import { describeAnswers } from '../../domain/reports/form/answers.js';
import { referenceOf, urlOf, type Report as Stored } from '../../domain/reports/report.js';
import { Allow, Public } from '../../schema/allow.js';
import { MessageType } from '../../schema/messages/message.js';
import {
  Report,
  ReportChange,
  ReportComment,
  ReportConnection,
  ReportPayload,
  ReportsArgs,
  ReportSection,
} from '../../schema/reports/report.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => Report)
export class ReportResolver {
  @Public()
  @Query(() => Report, {
    nullable: true,
    description: 'By id or reference. An archived one is null without REPORTS_READ.',
  })
  async report(@Arg('id', () => ID) id: string, @Ctx() { docket, actor }: Context): Promise<Stored | null> {
    const report = await docket.reports.store.find(id);
    return report && maySee(actor, report) ? report : null;
  }

  @Public()
  @Query(() => ReportConnection, { description: 'Newest first.' })
  reports(@Args(() => ReportsArgs) args: ReportsArgs, @Ctx() { docket, actor }: Context): Promise<Page<Stored>> {
    if (args.archived) demand(actor, 'REPORTS_READ', 'REPORTS_MANAGE');
    return docket.reports.store.list(args, args);
  }

  @Allow('REPORTS_MANAGE')
  @Mutation(() => ReportPayload, {
    description: 'Takes a report off every page, count and export, and cancels its confirmation if that is unsent.',
  })
  reportArchive(
    @Arg('id', () => ID) id: string,
    @Arg('comment', () => String, { nullable: true }) comment: string | null,
    @Ctx() context: Context,
  ): Promise<ReportPayload> {
    return apply(ArchiveAction.ARCHIVED, id, comment, context);
  }

  @Allow('REPORTS_MANAGE')
  @Mutation(() => ReportPayload, { description: 'Publishes an archived report again.' })
  reportRestore(
    @Arg('id', () => ID) id: string,
    @Arg('comment', () => String, { nullable: true }) comment: string | null,
    @Ctx() context: Context,
  ): Promise<ReportPayload> {
    return apply(ArchiveAction.RESTORED, id, comment, context);
  }

  @Allow('REPORTS_READ')
  @Follow(() => ReportChange, ({ docket }, { id }) => docket.reports.store.follower.follow(id?.replace(/^0+/, '')))
  reportChanged(@Root() change: Change<Stored>, @Arg('id', () => ID, { nullable: true }) _id?: string): Change<Stored> {
    return change;
  }

  @FieldResolver(() => String, { description: 'The id, padded to five digits.' })
  reference(@Root() report: Stored): string {
    return referenceOf(report.id);
  }

  @FieldResolver(() => String, { description: 'Its public page. An imported report keeps the one it came with.' })
  url(@Root() report: Stored, @Ctx() { docket }: Context): string {
    return urlOf(report, docket.settings.reports.siteUrl);
  }

  @FieldResolver(() => Boolean)
  archived(@Root() report: Stored): boolean {
    return report.archivedAt !== null;
  }

  @FieldResolver(() => Boolean, { description: 'A later report covers the same company and period.' })
  superseded(@Root() report: Stored): boolean {
    return report.supersededById !== null;
  }

  @FieldResolver(() => Report, { nullable: true, description: 'The latest for the same period, unless this is it.' })
  async supersededBy(@Root() { supersededById }: Stored, @Ctx() { docket }: Context): Promise<Stored | null> {
    return supersededById === null ? null : docket.reports.store.find(supersededById);
  }

  @FieldResolver(() => [ReportSection], { description: 'The answers in words, ready to show.' })
  sections(@Root() report: Stored): ReportSection[] {
    return describeAnswers(report.answers, report.regime);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'Null except to its filer and with PERSONAL_DATA_READ, and once purged.',
  })
  filerEmail(@Root() report: Stored, @Ctx() { actor }: Context): string | null {
    return maySeeFilerEmail(actor, report) ? report.filerEmail : null;
  }

  @FieldResolver(() => MessageType, {
    nullable: true,
    description: 'Null except to its filer and with REPORTS_READ, and if there was no address to send one to.',
  })
  async confirmation(@Root() report: Stored, @Ctx() { docket, actor }: Context): Promise<Message | null> {
    return maySeeConfirmation(actor, report) ? docket.reports.notices.confirmationOf(report.id) : null;
  }

  @Allow('REPORTS_READ', 'REPORTS_MANAGE')
  @FieldResolver(() => [ReportComment], { description: 'Oldest first.' })
  comments(@Root() report: Stored, @Ctx() { docket }: Context): Promise<ReportComment[]> {
    return docket.reports.archive.commentsOn(report.id);
  }
}

async function apply(
  action: ArchiveAction,
  id: string,
  comment: string | null,
  context: Context,
): Promise<ReportPayload> {
  const { archive, store } = context.docket.reports;
  await archive.apply(action, id, { author: context.actor.name, comment });
  return { report: await store.find(id) };
}
