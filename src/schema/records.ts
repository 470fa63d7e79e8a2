import { ArgsType, Field, Float, ID, InputType, ObjectType } from 'type-graphql';
import type { RecordFilter } from '../domain/records/record-filter.js';
import type { SavedRecord } from '../domain/records/saved-record.js';
import type { RetentionRule as Rule, SubmissionFilter } from '../domain/retention/rule.js';
import { connectionOf, PageArgs } from './connection.js';
import { Payload } from './payload.js';
import { RecordState, RetentionRule } from './retention.js';
import { DateScalar, JsonScalar } from './scalars.js';

@ObjectType('Record', { simpleResolvers: true, description: "One row of a service's table." })
export class RecordType {
  @Field(() => String)
  table!: string;

  @Field(() => ID, { nullable: true, description: 'Null if the table has no single-column primary key.' })
  key!: string | null;

  @Field(() => JsonScalar, {
    description: 'The configured columns, by name. A key that may only write sees the primary key alone.',
  })
  data!: unknown;

  @Field(() => String, { description: 'Changes with every write, by Docket or not. Give it to recordUpdate.' })
  version!: string;

  @Field(() => Boolean, { nullable: true, description: 'Null if the table has no configured submitted_at.' })
  submitted!: boolean | null;

  @Field(() => DateScalar, {
    nullable: true,
    description: 'The last day that it is kept. Null if no retention rule covers it.',
  })
  expiresAt!: string | null;
}

export const RecordConnection = connectionOf(RecordType, 'Record');

@ObjectType({ simpleResolvers: true })
export class RecordPayload extends Payload {
  @Field(() => RecordType, { nullable: true, description: 'Null when userErrors is not empty.' })
  record?: SavedRecord;
}

@ObjectType({ simpleResolvers: true })
export class RecordDeletePayload extends Payload {
  @Field(() => Boolean, {
    nullable: true,
    description: 'False if there was no such record. Null when userErrors is not empty.',
  })
  deleted?: boolean;
}

@InputType({ description: 'An exact, case-sensitive match.' })
class RecordLookup {
  @Field(() => String, { description: "One of the table's lookupColumns, or its key." })
  column!: string;

  @Field(() => String)
  value!: string;
}

@InputType({ description: 'Both ends are included, and either may be left out.' })
export class RecordTimeRange {
  @Field(() => String, { description: 'A configured date or timestamp column.' })
  column!: string;

  @Field(() => Date, { nullable: true })
  from?: Date | null;

  @Field(() => Date, { nullable: true })
  to?: Date | null;
}

@ArgsType()
export class RecordsArgs extends PageArgs implements RecordFilter {
  @Field(() => String)
  table!: string;

  @Field(() => RecordLookup, { nullable: true })
  where?: RecordLookup | null;

  @Field(() => RecordState, { nullable: true })
  state?: SubmissionFilter | null;

  @Field(() => RecordTimeRange, { nullable: true })
  range?: RecordTimeRange | null;

  @Field(() => String, { nullable: true, description: 'A configured column that must not be null.' })
  withValue?: string | null;
}

@ObjectType({ simpleResolvers: true })
export class RecordColumn {
  @Field(() => String)
  name!: string;

  @Field(() => String, { description: 'As Postgres names it.' })
  type!: string;
}

@ObjectType({ simpleResolvers: true, description: 'Sizes on disk, with indexes.' })
export class RecordTableSize {
  @Field(() => Float)
  tableBytes!: number;

  @Field(() => Float)
  databaseBytes!: number;
}

@ObjectType()
export class RecordTable {
  @Field(() => String)
  name!: string;

  @Field(() => String, { nullable: true, description: 'Null if the table has no single-column primary key.' })
  keyColumn!: string | null;

  @Field(() => [RecordColumn], { description: 'Those that are returned.' })
  columns!: RecordColumn[];

  @Field(() => [String])
  lookupColumns!: string[];

  @Field(() => [String], {
    description: 'Look-up and anchor columns with no index. "docket service indexes --create" adds them.',
  })
  unindexedColumns!: string[];

  @Field(() => [RetentionRule])
  rules!: Rule[];
}
