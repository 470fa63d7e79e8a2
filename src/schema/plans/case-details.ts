import { Field, InputType, ObjectType } from 'type-graphql';

@ObjectType('CaseContact', { description: 'Null is a value not given.' })
@InputType('CaseContactInput')
export class CaseContact {
  @Field(() => String, { nullable: true })
  title?: string | null;

  @Field(() => String, { nullable: true })
  forename?: string | null;

  @Field(() => String, { nullable: true })
  surname?: string | null;

  @Field(() => String, { nullable: true })
  phoneNumber?: string | null;

  @Field(() => String, { nullable: true })
  emailAddress?: string | null;

  @Field(() => String, { nullable: true, description: 'The business name.' })
  ruName?: string | null;

  @Field(() => String, { nullable: true })
  tradingStyle?: string | null;
}

@ObjectType('CaseAddress', { description: 'Null is a value not given.' })
@InputType('CaseAddressInput')
export class CaseAddress {
  @Field(() => String, { nullable: true })
  organisationName?: string | null;

  @Field(() => String, { nullable: true })
  line1?: string | null;

  @Field(() => String, { nullable: true })
  line2?: string | null;

  @Field(() => String, { nullable: true })
  locality?: string | null;

  @Field(() => String, { nullable: true })
  townName?: string | null;

  @Field(() => String, { nullable: true })
  postcode?: string | null;

  @Field(() => String, { nullable: true })
  country?: string | null;

  @Field(() => String, { nullable: true, description: 'The kind of establishment.' })
  estabType?: string | null;

  @Field(() => String, { nullable: true, description: 'The local authority district.' })
  ladCode?: string | null;

  @Field(() => String, { nullable: true })
  latitude?: string | null;

  @Field(() => String, { nullable: true })
  longitude?: string | null;
}
