import { ArgsType, Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { CaseFilter as Filter, RuleStatus } from '../../entities/plans/rules.js';
import { changeOf } from '../change.js';
import { PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { FilterOperatorEnum, FilterTypeEnum, RuleStatusEnum } from './enums.js';

@ObjectType('CaseFilter', { description: 'One condition on a case.' })
@InputType('CaseFilterInput')
export class CaseFilter implements Filter {
  @Field(() => String, { description: 'A case field, such as postcode, or else an attribute; in any case or spacing.' })
  field!: string;

  @Field(() => FilterOperatorEnum, { defaultValue: 'IS' })
  operator!: Filter['operator'];

  @Field(() => FilterTypeEnum, { defaultValue: 'TEXT' })
  type!: Filter['type'];

  @Field(() => [String], { defaultValue: [], description: 'Write a number as 1200.5, and a date as 2027-03-05.' })
  values!: string[];
}

@ObjectType({ description: 'At its time, gives one action to each open case that meets its filters.' })
export class ActionRule {
  @Field(() => ID)
  id!: string;

  @Field(() => String)
  name!: string;

  @Field(() => String)
  description!: string;

  @Field(() => Date)
  triggerAt!: Date;

  @Field(() => Int, { description: 'From 1, the highest, to 5.' })
  priority!: number;

  @Field(() => [CaseFilter], { description: 'A case must meet them all.' })
  filters!: CaseFilter[];

  @Field(() => RuleStatusEnum)
  status!: RuleStatus;

  @Field(() => Date, { nullable: true, description: 'Null if it has never fired.' })
  firedAt?: Date | null;

  @Field(() => Date, {
    nullable: true,
    description: 'A case that arrives by then still gets it. Null if it has never fired.',
  })
  openUntil?: Date | null;

  @Field(() => Int, { description: 'How many open cases its latest firing has been through.' })
  casesDone!: number;

  @Field(() => Int, { description: 'How many its latest firing has to go through.' })
  casesTotal!: number;

  @Field(() => String, { nullable: true, description: 'Null unless its latest try at firing failed.' })
  error?: string | null;
}

export const ActionRuleChange = changeOf(ActionRule, 'actionRule');

@InputType()
class RuleInput {
  @Field(() => String, { nullable: true, description: 'At most 250 characters. A new rule takes its name.' })
  description?: string | null;

  @Field(() => Int, { nullable: true, description: 'From 1, the highest, to 5. A new rule has 3.' })
  priority?: number | null;

  @Field(() => [CaseFilter], { nullable: true, description: 'Replaces them all.' })
  filters?: CaseFilter[] | null;
}

@InputType()
export class ActionRuleCreateInput extends RuleInput {
  @Field(() => String)
  name!: string;

  @Field(() => String, { description: "An action type's name." })
  actionType!: string;

  @Field(() => Date, { description: 'Over 24 hours ago makes it MISSED.' })
  triggerAt!: Date;
}

@InputType({ description: 'A field that is left out stays as it is.' })
export class ActionRuleUpdateInput extends RuleInput {
  @Field(() => String, { nullable: true })
  name?: string | null;

  @Field(() => String, { nullable: true, description: 'Only while it has made no actions.' })
  actionType?: string | null;

  @Field(() => Date, { nullable: true, description: 'A new time schedules it afresh. No case gets it twice.' })
  triggerAt?: Date | null;
}

@ArgsType()
export class DraftRecipientsArgs extends PageArgs {
  @Field(() => [CaseFilter], { defaultValue: [] })
  filters!: CaseFilter[];
}

@ObjectType()
export class ActionRulePayload extends Payload {
  @Field(() => ActionRule, { nullable: true, description: 'Null when userErrors is not empty.' })
  actionRule?: ActionRule | null;
}
