import { Field, ObjectType } from 'type-graphql';

@ObjectType({ description: 'What a front end needs to know before anyone signs in.' })
export class Installation {
  @Field(() => String, { description: 'The zone of every schedule and date, such as Europe/London.' })
  timeZone!: string;

  @Field(() => String, { nullable: true, description: 'Where staff sign in. Null without OpenID Connect settings.' })
  staffSignInUrl?: string;
}
