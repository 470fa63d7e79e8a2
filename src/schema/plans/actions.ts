import { ArgsType, Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { ActionProblem, ActionState } from '../../entities/plans/actions.js';
import { Allow } from '../allow.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { ActionEventEnum, ActionProblemEnum, ActionStateEnum, OutcomeEnum } from './enums.js';

@ObjectType({ description: 'One contact with a case: a letter, its e-mails or a visit.' })
export class Action {
  @Field(() => ID, { description: 'The actionId of its instruction and its letter.' })
  id!: string;

  @Field(() => ActionStateEnum)
  state!: ActionState;

  @Field(() => Int, { description: 'From 1, the highest, to 5.' })
  priority!: number;

  @Allow('PERSONAL_DATA_READ')
  @Field(() => String, { nullable: true, description: "Its handler's latest words. Null if there are none." })
  situation?: string | null;

  @Field(() => ActionProblemEnum, { nullable: true, description: 'Null unless it waits for a person to retry it.' })
  problem?: ActionProblem | null;

  @Field(() => String, { nullable: true, description: 'Null when problem is.' })
  problemMessage?: string | null;

  @Field(() => String, { description: 'SYSTEM, or whoever made it by hand.' })
  createdBy!: string;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date)
  updatedAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Null if it has not been distributed.' })
  distributedAt?: Date | null;

  @Field(() => Date, { nullable: true, description: 'When it will next be tried. Null if it is not in the queue.' })
  dueAt?: Date | null;
}

export const ActionConnection = connectionOf(Action);
export const ActionChange = changeOf(Action, 'action');

@ObjectType({ description: 'Feedback, a cancellation or a rerun.' })
export class ActionHistoryEntry {
  @Field(() => Date)
  at!: Date;

  @Field(() => ActionEventEnum)
  event!: string;

  @Field(() => ActionStateEnum, { description: 'After the event.' })
  state!: ActionState;

  @Allow('PERSONAL_DATA_READ')
  @Field(() => String, { nullable: true, description: "The handler's words, or Docket's reason." })
  situation!: string | null;
}

@ArgsType()
export class ActionsArgs extends PageArgs {
  @Field(() => ID, { nullable: true })
  actionPlanId?: string | null;

  @Field(() => ID, { nullable: true })
  actionRuleId?: string | null;

  @Field(() => ID, { nullable: true })
  caseId?: string | null;

  @Field(() => String, { nullable: true })
  actionType?: string | null;

  @Field(() => ActionStateEnum, { nullable: true })
  state?: ActionState | null;

  @Field(() => ActionProblemEnum, { nullable: true })
  problem?: ActionProblem | null;
}

@ArgsType()
export class ActionsRetryArgs {
  @Field(() => [ID], { nullable: true, description: 'At most 1,000. Without them, all that meet the other arguments.' })
  ids?: string[] | null;

  @Field(() => ID, { nullable: true })
  actionPlanId?: string | null;

  @Field(() => ActionProblemEnum, { nullable: true })
  problem?: ActionProblem | null;
}

@InputType()
export class ActionCreateInput {
  @Field(() => String, { description: "An action type's name." })
  actionType!: string;

  @Field(() => Int, { defaultValue: 3 })
  priority!: number;
}

@InputType({ description: 'A field that is left out stays as it is.' })
export class ActionUpdateInput {
  @Field(() => Int, { nullable: true })
  priority?: number | null;

  @Field(() => String, { nullable: true })
  situation?: string | null;
}

@InputType()
export class ActionFeedbackInput {
  @Field(() => OutcomeEnum)
  outcome!: string;

  @Field(() => String, { defaultValue: '', description: 'At most 100 characters.' })
  situation!: string;
}

@ObjectType()
export class ActionPayload extends Payload {
  @Field(() => Action, { nullable: true, description: 'Null when userErrors is not empty.' })
  action?: Action | null;
}

@ObjectType()
export class ActionsPayload extends Payload {
  @Field(() => [Action], { nullable: true, description: 'Those that changed. Null when userErrors is not empty.' })
  actions?: Action[];
}

@ObjectType()
export class ActionsRetryPayload extends Payload {
  @Field(() => Int, { nullable: true, description: 'Null when userErrors is not empty.' })
  count?: number;
}
