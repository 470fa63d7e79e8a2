import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { Change } from '../../db/subscriber.js';
import { fieldsOf } from '../../domain/printing/letter-fields.js';
import type { PrintRequestRow } from '../../entities/printing.js';
import { Allow, Routine } from '../../schema/allow.js';
import { ExportFile } from '../../schema/printing/exports.js';
import {
  HoldReason,
  InstructionsSubmitPayload,
  PrintRequest,
  PrintRequestChange,
  PrintRequestConnection,
  PrintRequestField,
  PrintRequestFieldInput,
  PrintRequestPayload,
  PrintRequestsArgs,
  PrintRequestSelection,
  PrintRequestsPayload,
} from '../../schema/printing/letters.js';
import type { Context } from '../context.js';
import { Follow } from '../follow.js';

@Resolver(() => PrintRequest)
export class PrintRequestResolver {
  @Allow('PRINTING_READ')
  @Query(() => PrintRequest, { nullable: true, description: 'Null if it is unknown or purged.' })
  printRequest(@Arg('actionId', () => ID) actionId: string, @Ctx() { docket }: Context): Promise<PrintRequest | null> {
    return docket.printing.letters.find(actionId);
  }

  @Allow('PRINTING_READ')
  @Query(() => PrintRequestConnection, { description: 'Newest first.' })
  printRequests(
    @Args(() => PrintRequestsArgs) args: PrintRequestsArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<PrintRequestRow>> {
    return docket.printing.letters.list(args, args);
  }

  @Allow('PRINTING_READ')
  @Query(() => [HoldReason], { description: 'Why letters are held: the 100 commonest reasons, commonest first.' })
  holdReasons(@Ctx() { docket }: Context): Promise<HoldReason[]> {
    return docket.printing.letters.holdReasons();
  }

  @FieldResolver(() => ExportFile, { nullable: true, description: 'Null unless it is EXPORTED.' })
  async exportFile(@Root() { fileId }: PrintRequestRow, @Ctx() { docket }: Context): Promise<ExportFile | null> {
    return fileId ? docket.printing.files.find(fileId) : null;
  }

  @Allow('PERSONAL_DATA_READ')
  @FieldResolver(() => [PrintRequestField], {
    nullable: true,
    description: 'The values that it has. Null once erased.',
  })
  async fields(@Root() { actionId }: PrintRequestRow, @Ctx() { docket }: Context): Promise<PrintRequestField[] | null> {
    const letter = await docket.printing.letters.contentOf(actionId);
    return letter && fieldsOf(letter);
  }

  @Allow('PRINTING_SUBMIT')
  @Routine()
  @Mutation(() => InstructionsSubmitPayload, {
    description:
      'Each string is one actionInstruction. Good ones are kept even when others are refused; a repeat is no error.',
  })
  async instructionsSubmit(
    @Arg('xml', () => [String]) xml: string[],
    @Ctx() { docket }: Context,
  ): Promise<InstructionsSubmitPayload> {
    const { accepted, problems } = await docket.printing.intake.submit(xml);
    return { accepted, userErrors: problems };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => PrintRequestPayload, {
    description:
      'Changes a held letter. It is released if it now prints, and otherwise stays held with its new reason.',
  })
  async printRequestCorrect(
    @Arg('actionId', () => ID) actionId: string,
    @Arg('changes', () => [PrintRequestFieldInput]) changes: PrintRequestFieldInput[],
    @Ctx() { docket }: Context,
  ): Promise<PrintRequestPayload> {
    return { printRequest: await docket.printing.letterControls.correct(actionId, changes) };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => PrintRequestsPayload, {
    description: 'Gives the held letters that match to the next export, which holds again any that still cannot print.',
  })
  async printRequestsRelease(
    @Args(() => PrintRequestSelection) selection: PrintRequestSelection,
    @Ctx() { docket }: Context,
  ): Promise<PrintRequestsPayload> {
    return { count: await docket.printing.letterControls.release(selection) };
  }

  @Allow('PRINTING_OPERATE')
  @Mutation(() => PrintRequestsPayload, { description: 'Cancels, for good, the waiting and held letters that match.' })
  async printRequestsCancel(
    @Args(() => PrintRequestSelection) selection: PrintRequestSelection,
    @Ctx() { docket }: Context,
  ): Promise<PrintRequestsPayload> {
    return { count: await docket.printing.letterControls.cancel(selection) };
  }

  @Allow('PRINTING_READ')
  @Follow<{ actionId?: string | null }>(
    () => PrintRequestChange,
    ({ docket }, { actionId }) => docket.printing.letters.follower.follow(actionId),
  )
  printRequestChanged(
    @Root() change: Change<PrintRequest>,
    @Arg('actionId', () => ID, { nullable: true }) _actionId?: string,
  ): Change<PrintRequest> {
    return change;
  }
}
