import 'reflect-metadata';
import { Field, ObjectType, registerEnumType } from 'type-graphql';
import { ProblemCode, type Problem } from '../support/errors.js';

registerEnumType(ProblemCode, { name: 'UserErrorCode' });

@ObjectType({ description: 'A problem with the input, or with the state of what it names.' })
export class UserError implements Problem {
  @Field(() => ProblemCode)
  code!: ProblemCode;

  @Field(() => [String], {
    nullable: true,
    description: 'Path to the input at fault; null if it is the whole request.',
  })
  field?: string[];

  @Field(() => String)
  message!: string;
}

/** The base of every mutation's answer. `userErrors` is filled from a thrown `Refusal`, and is otherwise empty. */
@ObjectType({ simpleResolvers: true })
export class Payload {
  @Field(() => [UserError], { description: 'Empty when all went well.' })
  userErrors?: Problem[];
}
