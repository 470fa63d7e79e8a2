import { Field, Int, ObjectType } from 'type-graphql';
import { Payload } from './payload.js';

@ObjectType({ description: 'One kind of thing that is held about a person.' })
export class Holding {
  @Field(() => String)
  kind!: string;

  @Field(() => Int)
  count!: number;

  @Field(() => String, { nullable: true, description: 'Why erasure leaves these in place; null if it removes them.' })
  keptBecause!: string | null;
}

@ObjectType()
export class PersonalDataErasePayload extends Payload {
  @Field(() => [Holding], { nullable: true, description: 'What is still held. Null when userErrors is not empty.' })
  remaining?: Holding[];
}

@ObjectType({ description: 'After a restore, no job that sends or deletes will run.' })
export class RestoreHold {
  @Field(() => Date, {
    nullable: true,
    description: 'About when the backup was taken: check what went out after this.',
  })
  lastActiveAt!: Date | null;
}
