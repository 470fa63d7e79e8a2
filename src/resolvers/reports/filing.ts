import { Arg, Args, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import type { Draft } from '../../domain/reports/drafts.js';
import type { Answers } from '../../domain/reports/form/answers.js';
import { progressOf } from '../../domain/reports/form/progress.js';
import { Public, Routine } from '../../schema/allow.js';
import { Payload } from '../../schema/payload.js';
import { ReportInput } from '../../schema/reports/answers.js';
import { Filer } from '../../schema/reports/company.js';
import { ReportDraft, ReportDraftAnswerInput, ReportDraftPayload } from '../../schema/reports/draft.js';
import { FilingArgs, ReportPayload } from '../../schema/reports/report.js';
import type { Context } from '../context.js';

const WHO = 'Needs a sign-in for that company, or REPORTS_FILE.';

@Resolver()
export class FilingResolver {
  @Public()
  @Query(() => Filer, { nullable: true, description: 'Null unless signed in with Companies House.' })
  async filer(@Ctx() { docket, actor }: Context): Promise<Filer | null> {
    await docket.reports.signIn?.noteActivity(actor);
    return actor.filer ?? null;
  }

  @Public()
  @Routine()
  @Mutation(() => Payload, { description: 'Ends the Companies House sign-in. The draft is kept.' })
  async filerSignOut(@Ctx() { docket, actor }: Context): Promise<void> {
    if (actor.filer) await docket.reports.signIn?.signOut(actor.filer);
  }

  @Public()
  @Routine()
  @Mutation(() => ReportPayload, { description: `Publishes a report and sends its confirmation. ${WHO}` })
  async reportFile(
    @Args(() => FilingArgs) request: FilingArgs,
    @Arg('input', () => ReportInput) answers: Answers,
    @Ctx() { docket, actor }: Context,
  ): Promise<ReportPayload> {
    return { report: await docket.reports.filing.file(actor, { ...request, answers }) };
  }

  @Public()
  @Query(() => ReportDraft, { description: `The caller's own draft, or an empty one. ${WHO}` })
  async reportDraft(
    @Arg('companyNumber', () => String) companyNumber: string,
    @Ctx() context: Context,
  ): Promise<ReportDraft> {
    return withProgress(await context.docket.reports.drafts.read(context.actor, companyNumber), context);
  }

  @Public()
  @Routine()
  @Mutation(() => ReportDraftPayload, { description: `Keeps these answers, right or wrong, beside the others. ${WHO}` })
  async reportDraftSave(
    @Arg('companyNumber', () => String) companyNumber: string,
    @Arg('answers', () => [ReportDraftAnswerInput]) answers: ReportDraftAnswerInput[],
    @Ctx() context: Context,
  ): Promise<ReportDraftPayload> {
    const draft = await context.docket.reports.drafts.save(context.actor, companyNumber, answers);
    return { reportDraft: withProgress(draft, context) };
  }

  @Public()
  @Routine()
  @Mutation(() => ReportPayload, { description: `Files the draft, with any last answers, and clears it. ${WHO}` })
  async reportDraftFile(
    @Args(() => FilingArgs) request: FilingArgs,
    @Arg('answers', () => [ReportDraftAnswerInput], { defaultValue: [] }) answers: ReportDraftAnswerInput[],
    @Ctx() { docket, actor }: Context,
  ): Promise<ReportPayload> {
    return { report: await docket.reports.filing.fileDraft(actor, request, answers) };
  }

  @Public()
  @Routine()
  @Mutation(() => Payload, { description: WHO })
  async reportDraftDiscard(
    @Arg('companyNumber', () => String) companyNumber: string,
    @Ctx() { docket, actor }: Context,
  ): Promise<void> {
    await docket.reports.drafts.discard(actor, companyNumber);
  }
}

function withProgress(draft: Draft, { docket }: Context): ReportDraft {
  return { ...draft, ...progressOf(draft.answers, docket.reports.filing.calendar) };
}
