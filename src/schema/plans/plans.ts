import { ArgsType, Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { PlanStatus } from '../../entities/plans/plans.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { DateScalar } from '../scalars.js';
import { PlanJobStateEnum, PlanStatusEnum } from './enums.js';

@ObjectType('Selector', { description: 'A label by which other systems find a plan.' })
@InputType('SelectorInput')
export class Selector {
  @Field(() => String)
  name!: string;

  @Field(() => String)
  value!: string;
}

@ObjectType()
@InputType()
class PlanSettings {
  @Field(() => String, {
    nullable: true,
    description: 'For cases that have none of their own. It goes into file names.',
  })
  surveyRef?: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'For cases that have none of their own. It goes into file names.',
  })
  exerciseRef?: string | null;

  @Field(() => String, { nullable: true })
  surveyName?: string | null;

  @Field(() => DateScalar, { nullable: true, description: 'Letters and e-mails read it as returnByDate.' })
  returnBy?: string | null;

  @Field(() => DateScalar, {
    nullable: true,
    description:
      "A report that ends from periodStart to periodEnd completes its company's case. Null: reports complete nothing.",
  })
  periodStart?: string | null;

  @Field(() => DateScalar, { nullable: true })
  periodEnd?: string | null;
}

@ObjectType({ description: 'A set of cases, and the rules by which they are chased.' })
export class ActionPlan extends PlanSettings {
  @Field(() => ID)
  id!: string;

  @Field(() => Int, { description: 'As in the management report.' })
  number!: number;

  @Field(() => String)
  name!: string;

  @Field(() => String)
  description!: string;

  @Field(() => PlanStatusEnum)
  status!: PlanStatus;

  @Field(() => Boolean, { description: 'Whether submitting the saved record that a case names completes the case.' })
  completesOnRecordSubmit!: boolean;

  @Field(() => String)
  createdBy!: string;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, { nullable: true, description: 'When a rule last did work. Null if none has.' })
  lastRunAt?: Date | null;
}

export const ActionPlanConnection = connectionOf(ActionPlan);
export const ActionPlanChange = changeOf(ActionPlan, 'actionPlan');

@InputType()
class PlanInput extends PlanSettings {
  @Field(() => String, { nullable: true, description: 'At most 250 characters. A new plan takes its name.' })
  description?: string | null;

  @Field(() => [Selector], { nullable: true, description: 'Replaces them all.' })
  selectors?: Selector[] | null;

  @Field(() => Boolean, { nullable: true, description: 'True for a new plan.' })
  completesOnRecordSubmit?: boolean | null;
}

@InputType()
export class ActionPlanCreateInput extends PlanInput {
  @Field(() => String, { description: 'Unique, and at most 100 characters.' })
  name!: string;

  @Field(() => ID, { nullable: true, description: 'A UUID, for a plan that the case service already knows by one.' })
  id?: string | null;
}

@InputType({ description: 'A field that is left out stays as it is. Null clears one that is optional.' })
export class ActionPlanUpdateInput extends PlanInput {
  @Field(() => String, { nullable: true })
  name?: string | null;

  @Field(() => Date, { nullable: true })
  lastRunAt?: Date | null;
}

@ArgsType()
export class ActionPlansArgs extends PageArgs {
  @Field(() => PlanStatusEnum, { nullable: true })
  status?: PlanStatus | null;

  @Field(() => [Selector], { nullable: true, description: 'Plans that have all of these, and maybe others.' })
  selectors?: Selector[] | null;
}

@ObjectType()
export class ActionPlanPayload extends Payload {
  @Field(() => ActionPlan, { nullable: true, description: 'Null when userErrors is not empty.' })
  actionPlan?: ActionPlan | null;
}

@ObjectType({ description: 'One firing of a rule, or its reaching cases that came late. Idle passes leave no job.' })
export class ActionPlanJob {
  @Field(() => ID)
  id!: string;

  @Field(() => PlanJobStateEnum)
  state!: string;

  @Field(() => Int)
  actionsCreated!: number;

  @Field(() => String, { description: 'SYSTEM, or whoever fired the rule.' })
  createdBy!: string;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date)
  updatedAt!: Date;
}

export const ActionPlanJobConnection = connectionOf(ActionPlanJob);
