import { Field, Float, Int, ObjectType } from 'type-graphql';
import { ActionStateEnum } from './enums.js';

@ObjectType()
export class ActionStateCount {
  @Field(() => ActionStateEnum)
  state!: string;

  @Field(() => Int)
  count!: number;
}

@ObjectType()
export class ActionCounts {
  @Field(() => Int)
  total!: number;

  @Field(() => Int, { description: 'SUBMITTED, with no problem.' })
  waiting!: number;

  @Field(() => Int)
  held!: number;

  @Field(() => Int)
  failed!: number;

  @Field(() => Int, { description: 'PENDING, ACTIVE or COMPLETED: handed to printing, messages or the broker.' })
  sent!: number;

  @Field(() => Int, { description: 'CANCELLED or ABORTED.' })
  cancelled!: number;

  @Field(() => [ActionStateCount], { description: 'States with no actions are left out.' })
  byState!: ActionStateCount[];
}

@ObjectType()
export class CaseCounts {
  @Field(() => Int)
  total!: number;

  @Field(() => Int)
  open!: number;

  @Field(() => Int)
  completed!: number;

  @Field(() => Int)
  closed!: number;

  @Field(() => Float, { nullable: true, description: 'Completed over total, from 0 to 1. Null with no cases.' })
  responseRate!: number | null;
}

@ObjectType({ description: 'The cases that completed in one hour or day.', simpleResolvers: true })
export class ResponsePoint {
  @Field(() => Date, { description: 'When the hour or day began.' })
  at!: Date;

  @Field(() => Int)
  completed!: number;

  @Field(() => Int)
  completedSoFar!: number;

  @Field(() => Float, { description: 'completedSoFar over the cases that the plan has now, from 0 to 1.' })
  responseRate!: number;
}
