import { Arg, Args, Ctx, ID, Mutation, Query, Resolver } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import { valuesOf } from '../../domain/records/column-values.js';
import { MalformedKey } from '../../domain/records/refusals.js';
import type { SavedRecord } from '../../domain/records/saved-record.js';
import { Allow, Routine } from '../../schema/allow.js';
import { RecordConnection, RecordDeletePayload, RecordPayload, RecordsArgs, RecordType } from '../../schema/records.js';
import { JsonScalar } from '../../schema/scalars.js';
import { Refusal } from '../../support/errors.js';
import type { Context } from '../context.js';

const STAFF_READS = 'Only staff can use PERSONAL_DATA_READ here, and each use goes in the audit log.';

@Resolver()
export class RecordsResolver {
  @Allow('RECORDS_READ', 'PERSONAL_DATA_READ')
  @Query(() => RecordType, { nullable: true, description: `Null if there is no such record. ${STAFF_READS}` })
  record(
    @Arg('table', () => String) table: string,
    @Arg('key', () => ID) key: string,
    @Ctx() { docket, actor }: Context,
  ): Promise<SavedRecord | null> {
    return docket.records.reader.get(actor, table, key).catch((error: unknown) => {
      if (error instanceof MalformedKey) return null;
      throw error;
    });
  }

  @Allow('RECORDS_READ', 'PERSONAL_DATA_READ')
  @Query(() => RecordConnection, { description: `In primary key order. ${STAFF_READS}` })
  records(@Args(() => RecordsArgs) args: RecordsArgs, @Ctx() { docket, actor }: Context): Promise<Page<SavedRecord>> {
    return docket.records.reader.page(actor, args.table, args, args);
  }

  @Allow('RECORDS_WRITE')
  @Routine()
  @Mutation(() => RecordPayload)
  async recordCreate(
    @Arg('table', () => String) table: string,
    @Arg('data', () => JsonScalar, { description: 'An object of column values.' }) data: unknown,
    @Ctx() { docket, actor, sourceOf }: Context,
  ): Promise<RecordPayload> {
    const [record] = await docket.records.writer.create(actor, table, [valuesOf(data, sourceOf?.(data))]);
    return { record };
  }

  @Allow('RECORDS_WRITE')
  @Routine()
  @Mutation(() => RecordPayload, { description: 'Replaces the given columns whole, and sets updated_at.' })
  async recordUpdate(
    @Arg('table', () => String) table: string,
    @Arg('key', () => ID) key: string,
    @Arg('data', () => JsonScalar, { description: 'An object of column values.' }) data: unknown,
    @Arg('version', () => String, {
      nullable: true,
      description: 'Refuses the update if the record has changed since.',
    })
    version: string | null | undefined,
    @Ctx() { docket, actor, sourceOf }: Context,
  ): Promise<RecordPayload> {
    const record = await docket.records.writer.update(actor, table, key, valuesOf(data, sourceOf?.(data)), version);
    if (!record) throw Refusal.because('NOT_FOUND', 'There is no record with this key', ['key']);
    return { record };
  }

  @Allow('RECORDS_WRITE')
  @Routine()
  @Mutation(() => RecordDeletePayload, { description: 'Deleting a record that is already gone is no error.' })
  async recordDelete(
    @Arg('table', () => String) table: string,
    @Arg('key', () => ID) key: string,
    @Ctx() { docket, actor }: Context,
  ): Promise<RecordDeletePayload> {
    return { deleted: await docket.records.writer.delete(actor, table, key) };
  }
}
