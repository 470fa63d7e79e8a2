import { Field, ID, InputType, ObjectType } from 'type-graphql';
import type { Handler } from '../../entities/plans/actions.js';
import { Payload } from '../payload.js';
import { JsonScalar } from '../scalars.js';
import { HandlerEnum } from './enums.js';

@ObjectType('Placeholder', { description: 'Fills ((name)) in a Notify template.' })
@InputType('PlaceholderInput')
export class Placeholder {
  @Field(() => String)
  name!: string;

  @Field(() => String, { description: 'One of placeholderFields, or else an attribute; in any case or spacing.' })
  field!: string;

  @Field(() => String, {
    nullable: true,
    description: 'Used when the case has no value. Null holds the e-mail instead.',
  })
  fallback?: string | null;
}

@ObjectType({ description: 'A kind of letter, e-mail or visit.' })
export class ActionType {
  @Field(() => String)
  name!: string;

  @Field(() => String)
  description!: string;

  @Field(() => HandlerEnum)
  handler!: Handler;

  @Field(() => Boolean, {
    description: "Whether a cancel is sent over AMQP. Docket's own letters and e-mails can always be withdrawn.",
  })
  canCancel!: boolean;

  @Field(() => Boolean, { description: 'Whether an action stays PENDING until its handler responds.' })
  responseRequired!: boolean;

  @Field(() => Boolean, { description: 'Whether each action first asks the case service for a new access code.' })
  renewsAccessCode!: boolean;

  @Field(() => ID, { nullable: true, description: 'Null holds its e-mail actions, unless they go over AMQP.' })
  notifyTemplateId?: string | null;

  @Field(() => [Placeholder])
  placeholders!: Placeholder[];
}

@InputType({ description: 'A field that is left out stays as it is. A new type needs a handler.' })
export class ActionTypeInput {
  @Field(() => String, { nullable: true })
  description?: string | null;

  @Field(() => HandlerEnum, { nullable: true })
  handler?: Handler | null;

  @Field(() => Boolean, { nullable: true })
  canCancel?: boolean | null;

  @Field(() => Boolean, { nullable: true })
  responseRequired?: boolean | null;

  @Field(() => Boolean, { nullable: true })
  renewsAccessCode?: boolean | null;

  @Field(() => ID, { nullable: true })
  notifyTemplateId?: string | null;

  @Field(() => [Placeholder], { nullable: true, description: 'Replaces them all.' })
  placeholders?: Placeholder[] | null;
}

@ObjectType()
export class ActionTypePayload extends Payload {
  @Field(() => ActionType, { nullable: true, description: 'Null when userErrors is not empty.' })
  actionType?: ActionType | null;
}

@ObjectType({ description: 'What Notify would be given.' })
export class EmailPreview {
  @Field(() => String, { nullable: true, description: 'Null if the case has no address.' })
  recipient!: string | null;

  @Field(() => JsonScalar, { description: "Each placeholder's value, by name." })
  personalisation!: Record<string, string>;

  @Field(() => [String], { description: 'The fields that the case lacks. Any of these would hold the e-mail.' })
  missing!: string[];
}
