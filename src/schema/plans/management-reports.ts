import { Field, ID, Int, ObjectType } from 'type-graphql';
import { connectionOf } from '../connection.js';
import { Payload } from '../payload.js';
import { DateScalar } from '../scalars.js';
import { ActionStateEnum, HandlerEnum } from './enums.js';

@ObjectType({ simpleResolvers: true })
export class ManagementReportRow {
  @Field(() => Int)
  actionPlanNumber!: number;

  @Field(() => String, { description: "The plan's description." })
  actionPlanName!: string;

  @Field(() => String, { description: "The type's description." })
  actionType!: string;

  @Field(() => DateScalar, {
    nullable: true,
    description: "When the cases' exercise starts. Null for cases with none.",
  })
  startDate!: string | null;

  @Field(() => Date)
  triggerAt!: string;

  @Field(() => HandlerEnum)
  handler!: string;

  @Field(() => Int, {
    description: 'Actions or, with no state, open cases that meet the rule and have no action from it.',
  })
  count!: number;

  @Field(() => ActionStateEnum, { nullable: true, description: 'Null for cases with no action.' })
  state!: string | null;

  @Field(() => DateScalar, { nullable: true, description: 'When the actions were made. Null when state is.' })
  createdOn!: string | null;
}

@ObjectType({ description: "Every rule's actions, counted at one moment." })
export class ManagementReport {
  @Field(() => ID)
  id!: number;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Int)
  rowCount!: number;
}

export const ManagementReportConnection = connectionOf(ManagementReport);

@ObjectType()
export class ManagementReportPayload extends Payload {
  @Field(() => ManagementReport, { nullable: true, description: 'Null when userErrors is not empty.' })
  managementReport?: ManagementReport | null;
}
