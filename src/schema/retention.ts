import { Field, ID, Int, ObjectType, registerEnumType } from 'type-graphql';
import { describeRule, type RetentionRule as Rule } from '../domain/retention/rule.js';
import {
  RetentionRunStatus,
  RetentionRunTrigger,
  type RetentionRunRow,
  type RuleOutcome,
} from '../entities/retention.js';
import { changeOf } from './change.js';
import { connectionOf } from './connection.js';
import { Payload } from './payload.js';
import { DateScalar } from './scalars.js';

export const RecordState = { ALL: 'all', SUBMITTED: 'submitted', DRAFT: 'unsubmitted' } as const;
const RetentionPeriod = { CALENDAR: 'calendar', BUSINESS: 'business' } as const;

registerEnumType(RecordState, {
  name: 'RecordState',
  description: 'A record is submitted once its submitted_at is set.',
});
registerEnumType(RetentionPeriod, {
  name: 'RetentionPeriod',
  valuesConfig: { BUSINESS: { description: 'Weekends and bank holidays are not counted.' } },
});
registerEnumType(RetentionRunStatus, {
  name: 'RetentionRunStatus',
  valuesConfig: { FAILED: { description: 'Some expired records are still there. The outcomes say why.' } },
});
registerEnumType(RetentionRunTrigger, {
  name: 'RetentionRunTrigger',
  valuesConfig: { REST: { description: 'A single rule, given in the path of a REST clear request.' } },
});

@ObjectType()
export class RetentionRule {
  @Field(() => String)
  table!: string;

  @Field(() => RecordState, { description: 'The records that it covers.' })
  filter!: Rule['filter'];

  @Field(() => String, { description: 'The column that the days are counted from. A record is kept while it is null.' })
  anchor!: string;

  @Field(() => Int)
  days!: number;

  @Field(() => RetentionPeriod)
  period!: Rule['period'];

  @Field(() => String, { description: 'The rule as a sentence.' })
  description(this: Rule): string {
    return describeRule(this);
  }
}

@ObjectType({ description: 'What one rule did in a run.' })
class RetentionOutcome {
  @Field(() => RetentionRule)
  rule!: Rule;

  @Field(() => Int)
  rowsDeleted!: number;

  @Field(() => Int, { description: 'Expired, but kept by a foreign key, a trigger or a lock.' })
  rowsBlocked!: number;

  @Field(() => Int, { description: 'Kept because the bank holidays that decide their expiry are not known.' })
  rowsHeld!: number;

  @Field(() => String, { nullable: true, description: 'Why expired records remain; null if none do.' })
  error!: string | null;
}

@ObjectType()
export class RetentionRun {
  @Field(() => ID)
  id!: string;

  @Field(() => RetentionRunStatus)
  status!: RetentionRunStatus;

  @Field(() => RetentionRunTrigger)
  trigger!: RetentionRunTrigger;

  @Field(() => Int, { description: 'So far, across all rules.' })
  rowsDeleted!: number;

  @Field(() => [RetentionOutcome], { description: 'One for each rule. Empty until the run starts.' })
  outcomes!: RuleOutcome[];

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Null while it is queued.' })
  startedAt?: Date | null;

  @Field(() => Date, { nullable: true, description: 'Null until it has succeeded or failed.' })
  finishedAt?: Date | null;
}

export const RetentionRunConnection = connectionOf(RetentionRun);
export const RetentionRunChange = changeOf(RetentionRun, 'retentionRun');

@ObjectType()
export class RetentionRunPayload extends Payload {
  @Field(() => RetentionRun, { nullable: true, description: 'Null when userErrors is not empty.' })
  retentionRun!: RetentionRunRow | null;
}

@ObjectType({ simpleResolvers: true })
class RetentionDay {
  @Field(() => DateScalar)
  date!: string;

  @Field(() => Int, { description: 'Records that a run on this day would be the first to delete.' })
  count!: number;
}

@ObjectType({ description: 'What would be deleted from one table if no record changed.' })
export class RetentionPreview {
  @Field(() => String)
  table!: string;

  @Field(() => Int, { description: 'Records that a run would delete now, unless a foreign key blocks them.' })
  dueNow!: number;

  @Field(() => [RetentionDay], { description: 'Each day from tomorrow.' })
  upcoming!: RetentionDay[];
}

@ObjectType({ simpleResolvers: true, description: 'A record without its contents.' })
export class ExpiringRecord {
  @Field(() => ID, { nullable: true, description: 'Null if the table has no single-column primary key.' })
  key!: string | null;

  @Field(() => DateScalar, { description: 'The last day that it is kept.' })
  expiresAt!: string;

  @Field(() => Boolean, { nullable: true, description: 'Null if the table has no configured submitted_at.' })
  submitted!: boolean | null;
}

export const ExpiringRecordConnection = connectionOf(ExpiringRecord);

@ObjectType()
export class BankHolidays {
  @Field(() => String)
  division!: string;

  @Field(() => Int, { description: 'Business-day deletion is held after the end of this year.' })
  lastYear!: number;

  @Field(() => Date, { nullable: true, description: 'Null while only the bundled dates are in use.' })
  refreshedAt!: Date | null;

  @Field(() => [DateScalar], { description: 'Oldest first.' })
  dates!: string[];
}
