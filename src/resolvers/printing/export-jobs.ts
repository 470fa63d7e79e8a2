import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import type { ExportJobRow } from '../../entities/printing.js';
import { Allow } from '../../schema/allow.js';
import { Attempt } from '../../schema/attempt.js';
import {
  ExportFile,
  ExportJob,
  ExportJobChange,
  ExportJobConnection,
  ExportJobsArgs,
  ExportRunPayload,
} from '../../schema/printing/exports.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => ExportJob)
export class ExportJobResolver {
  @Allow('PRINTING_READ')
  @Query(() => ExportJob, { nullable: true })
  exportJob(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ExportJob | null> {
    return docket.printing.exports.find(id);
  }

  @Allow('PRINTING_READ')
  @Query(() => ExportJobConnection, { description: 'Newest first.' })
  exportJobs(
    @Args(() => ExportJobsArgs) args: ExportJobsArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<ExportJobRow>> {
    return docket.printing.exports.list(args, args.status);
  }

  @FieldResolver(() => [ExportFile], { description: 'One for each prefix, survey and period, oldest first.' })
  files(@Root() { id }: ExportJob, @Ctx() { docket }: Context): Promise<ExportFile[]> {
    return docket.printing.files.ofJob(id);
  }

  @FieldResolver(() => [Attempt], { description: 'Each try at writing its files, oldest first.' })
  attempts(@Root() { id }: ExportJob, @Ctx() { docket }: Context): Promise<Attempt[]> {
    return docket.printing.exporter.queue.attemptsOf(id);
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => ExportRunPayload, {
    description: 'Returns at once. The job starts when any other has written its files.',
  })
  async exportRun(@Ctx() { docket }: Context): Promise<ExportRunPayload> {
    return { exportJob: await docket.printing.exports.run() };
  }

  @Allow('PRINTING_READ')
  @Follow(() => ExportJobChange, ({ docket }, { id }) => docket.printing.exports.follower.follow(id))
  exportJobChanged(
    @Root() change: Change<ExportJob>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<ExportJob> {
    return change;
  }
}
