import 'reflect-metadata';
import { Field, ObjectType } from 'type-graphql';

@ObjectType({ description: 'One try at handing something to an outside service.' })
export class Attempt {
  @Field(() => Date)
  at!: Date;

  @Field(() => String, { nullable: true, description: 'Null if it succeeded.' })
  error!: string | null;
}
