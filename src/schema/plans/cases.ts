import { ArgsType, Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { CaseStatus, EndReason } from '../../entities/plans/cases.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { JsonScalar } from '../scalars.js';
import { CaseAddress, CaseContact } from './case-details.js';
import { CaseStatusEnum, EndReasonEnum, TimelineKindEnum } from './enums.js';

@ObjectType({ description: 'A person, household or business that a plan chases for an answer.' })
export class Case {
  @Field(() => ID)
  id!: string;

  @Field(() => String, {
    nullable: true,
    description: 'It prints as sampleUnitRef. Null for a case from the case service, until its first action.',
  })
  reference?: string | null;

  @Field(() => CaseStatusEnum)
  status!: CaseStatus;

  @Field(() => Date, { description: 'When it joined its plan.' })
  arrivedAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Null while it is open.' })
  endedAt?: Date | null;

  @Field(() => EndReasonEnum, { nullable: true, description: 'Null while it is open.' })
  endReason?: EndReason | null;

  @Field(() => Date, { nullable: true, description: 'When its personal data was deleted. Null until then.' })
  purgedAt?: Date | null;
}

export const CaseConnection = connectionOf(Case);
export const CaseChange = changeOf(Case, 'case');

@ObjectType({ description: 'Where the survey services keep a case.' })
export class CaseOrigin {
  @Field(() => ID)
  exerciseId!: string;

  @Field(() => Date, { nullable: true, description: 'Null until the exercise service has answered.' })
  startsAt?: Date | null;

  @Field(() => Date, { nullable: true, description: 'Null if no end is known.' })
  endsAt?: Date | null;

  @Field(() => String, { nullable: true })
  caseRef?: string | null;

  @Field(() => ID, { nullable: true })
  partyId?: string | null;

  @Field(() => ID, { nullable: true })
  sampleUnitId?: string | null;

  @Field(() => String, { nullable: true, description: 'B or BI for a business, H or HI for a household.' })
  sampleUnitType?: string | null;
}

@ObjectType()
export class TimelineEntry {
  @Field(() => Date)
  at!: Date;

  @Field(() => TimelineKindEnum)
  kind!: string;

  @Field(() => String, { description: 'A phrase with no personal data in it.' })
  summary!: string;

  @Field(() => ID, { nullable: true, description: 'Null for an entry about the case itself, or a filing.' })
  actionId?: string;

  @Field(() => ID, { nullable: true, description: 'The ExportFile, Message or Report that it is about, if any.' })
  subjectId?: string;
}

@InputType({
  description: 'For a case that exists, what is left out stays as it is, and null or blank clears a value.',
})
export class CaseInput {
  @Field(() => String, { description: 'Unique within the plan.' })
  reference!: string;

  @Field(() => String, { nullable: true, description: "In place of the plan's." })
  surveyRef?: string | null;

  @Field(() => String, { nullable: true, description: "In place of the plan's." })
  exerciseRef?: string | null;

  @Field(() => String, { nullable: true, description: 'It prints as iac.' })
  accessCode?: string | null;

  @Field(() => String, { nullable: true, description: 'Whose report completes the case.' })
  companyNumber?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'With recordKey, the saved record whose submission completes the case.',
  })
  recordTable?: string | null;

  @Field(() => ID, { nullable: true })
  recordKey?: string | null;

  @Field(() => CaseContact, { nullable: true })
  contact?: CaseContact | null;

  @Field(() => CaseAddress, { nullable: true })
  address?: CaseAddress | null;

  @Field(() => JsonScalar, {
    nullable: true,
    description: 'A flat object, for filters and templates. Values are kept as text.',
  })
  attributes?: unknown;
}

@ArgsType()
export class CasesArgs extends PageArgs {
  @Field(() => ID, { nullable: true })
  actionPlanId?: string | null;

  @Field(() => CaseStatusEnum, { nullable: true })
  status?: CaseStatus | null;

  @Field(() => String, { nullable: true })
  reference?: string | null;
}

@ObjectType()
export class CasePayload extends Payload {
  @Field(() => Case, { nullable: true, description: 'Null when userErrors is not empty.' })
  case?: Case | null;
}

@ObjectType()
export class CasesUpsertPayload extends Payload {
  @Field(() => Int, {
    nullable: true,
    description: 'How many were taken. This and the rest are null when userErrors is not empty.',
  })
  count?: number;

  @Field(() => Int, { nullable: true })
  created?: number;

  @Field(() => Int, { nullable: true })
  updated?: number;

  @Field(() => Int, { nullable: true })
  unchanged?: number;

  @Field(() => Int, { nullable: true, description: 'Already completed or closed, and left so.' })
  ended?: number;
}

@ObjectType()
export class CaseNotificationsSubmitPayload extends Payload {
  @Field(() => Int, { nullable: true, description: 'Repeats included. Null if the whole request was refused.' })
  accepted?: number;
}
