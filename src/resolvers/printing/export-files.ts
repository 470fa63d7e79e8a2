import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { ExportFileStatus, type ExportFileRow } from '../../entities/printing.js';
import { Allow } from '../../schema/allow.js';
import { Attempt } from '../../schema/attempt.js';
import {
  ExportFile,
  ExportFileChange,
  ExportFileConnection,
  ExportFilePayload,
  ExportFilesArgs,
  ExportFilesPayload,
  ExportJob,
} from '../../schema/printing/exports.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => ExportFile)
export class ExportFileResolver {
  @Allow('PRINTING_READ')
  @Query(() => ExportFile, { nullable: true })
  exportFile(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ExportFile | null> {
    return docket.printing.files.find(id);
  }

  @Allow('PRINTING_READ')
  @Query(() => ExportFileConnection, {
    description: 'Newest first. With reported: false, this is the row-count report.',
  })
  exportFiles(
    @Args(() => ExportFilesArgs) args: ExportFilesArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<ExportFileRow>> {
    return docket.printing.files.list(args, args);
  }

  @FieldResolver(() => ExportJob)
  exportJob(@Root() { jobId }: ExportFileRow, @Ctx() { docket }: Context): Promise<ExportJob | null> {
    return docket.printing.exports.find(jobId);
  }

  @FieldResolver(() => [Attempt], { description: 'Each try at delivery, oldest first.' })
  attempts(@Root() { id }: ExportFile, @Ctx() { docket }: Context): Promise<Attempt[]> {
    return docket.printing.delivery.queue.attemptsOf(id);
  }

  @FieldResolver(() => Date, { nullable: true, description: 'Null unless it is QUEUED.' })
  nextAttemptAt(@Root() { status, dueAt }: ExportFileRow): Date | null | undefined {
    return status === ExportFileStatus.QUEUED ? dueAt : null;
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: 'Fetching it takes a key or session with PERSONAL_DATA_READ. Null while it is RENDERING.',
  })
  downloadUrl(@Root() { id, sha256 }: ExportFile, @Ctx() { docket }: Context): string | null {
    return sha256 ? `${docket.settings.server.publicUrl}/downloads/export-files/${id}` : null;
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => ExportFilePayload, {
    description: 'Sends the same bytes under the same name. A SUCCEEDED or UNCERTAIN file needs printAgain.',
  })
  async exportFileResend(
    @Arg('id', () => ID) id: string,
    @Arg('idempotencyKey', () => String) key: string,
    @Arg('printAgain', () => Boolean, { nullable: true }) printAgain: boolean | null | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<ExportFilePayload> {
    return { exportFile: await docket.printing.files.resend(actor, id, key, printAgain ?? false) };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => ExportFilesPayload, {
    description:
      'Queues every FAILED file with fresh attempts, as after an outage, and ends the wait of QUEUED ones. No letter is printed twice.',
  })
  async exportFilesResendFailed(@Ctx() { docket }: Context): Promise<ExportFilesPayload> {
    return { count: await docket.printing.files.resendFailed() };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => ExportFilePayload, { description: 'Records that the printer does have an UNCERTAIN or FAILED file.' })
  async exportFileMarkDelivered(
    @Arg('id', () => ID) id: string,
    @Ctx() { docket }: Context,
  ): Promise<ExportFilePayload> {
    return { exportFile: await docket.printing.files.markDelivered(id) };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => ExportFilePayload)
  async exportFileMarkReported(
    @Arg('id', () => ID) id: string,
    @Arg('reported', () => Boolean, { defaultValue: true }) reported: boolean,
    @Ctx() { docket }: Context,
  ): Promise<ExportFilePayload> {
    return { exportFile: await docket.printing.files.setReported(id, reported) };
  }

  @Allow('PRINTING_READ')
  @Follow(() => ExportFileChange, ({ docket }, { id }) => docket.printing.files.follower.follow(id))
  exportFileChanged(
    @Root() change: Change<ExportFile>,
    @Arg('id', () => ID, { nullable: true }) _id?: string,
  ): Change<ExportFile> {
    return change;
  }
}
