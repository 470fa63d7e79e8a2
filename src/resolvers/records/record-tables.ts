import { Arg, Ctx, FieldResolver, Int, Query, Resolver, Root } from 'type-graphql';
import type { Table } from '../../domain/records/table.js';
import type { SubmissionFilter } from '../../domain/retention/rule.js';
import { Allow } from '../../schema/allow.js';
import { RecordTable, RecordTableSize, RecordTimeRange } from '../../schema/records.js';
import { RecordState } from '../../schema/retention.js';
import type { Context } from '../context.js';

const present = (table: Table): RecordTable => ({
  name: table.name,
  keyColumn: table.key?.name ?? null,
  columns: table.structure.columns.filter(({ name }) => table.returns(name)),
  lookupColumns: table.lookups,
  unindexedColumns: table.unindexedColumns,
  rules: table.rules,
});

@Resolver(() => RecordTable)
export class RecordTablesResolver {
  @Allow('RECORDS_READ', 'RETENTION_READ')
  @Query(() => [RecordTable], { description: 'Those that the caller may use, in the order configured.' })
  async recordTables(@Ctx() { docket, actor }: Context): Promise<RecordTable[]> {
    return (await docket.records.tables(actor)).map(present);
  }

  @Allow('RECORDS_READ', 'RETENTION_READ')
  @Query(() => RecordTable, { nullable: true, description: 'Null if the caller may use no table of this name.' })
  async recordTable(
    @Arg('name', () => String) name: string,
    @Ctx() context: Context,
  ): Promise<RecordTable | undefined> {
    return (await this.recordTables(context)).find((table) => table.name === name);
  }

  @FieldResolver(() => Int, { description: 'An exact count.' })
  rowCount(
    @Root() { name }: RecordTable,
    @Arg('state', () => RecordState, { nullable: true }) state: SubmissionFilter | undefined,
    @Arg('range', () => RecordTimeRange, { nullable: true }) range: RecordTimeRange | undefined,
    @Arg('withValue', () => String, { nullable: true }) withValue: string | undefined,
    @Ctx() { docket, actor }: Context,
  ): Promise<number> {
    return docket.records.reader.count(actor, name, { state, range, withValue });
  }

  @FieldResolver(() => RecordTableSize)
  size(@Root() { name }: RecordTable, @Ctx() { docket, actor }: Context): Promise<RecordTableSize> {
    return docket.records.reader.sizes(actor, name);
  }
}
