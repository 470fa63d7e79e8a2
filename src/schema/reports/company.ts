import { ArgsType, Field, Int, ObjectType } from 'type-graphql';
import { connectionOf, PageArgs } from '../connection.js';

@ObjectType()
export class Company {
  @Field(() => String)
  number!: string;

  @Field(() => String)
  name!: string;

  @Field(() => String, { nullable: true, description: 'Such as "active". Null if Companies House did not say.' })
  status!: string | null;

  @Field(() => String, { nullable: true, description: 'Given only by a search, and not for every company.' })
  address!: string | null;
}

export const CompanyConnection = connectionOf(Company);

Field(() => Boolean, { description: 'There are more hits than the first 400, which are all that can be read.' })(
  CompanyConnection.prototype as object,
  'truncated',
);

@ArgsType()
export class NumberedPageArgs extends PageArgs {
  @Field(() => Int, { defaultValue: 0, description: 'How many to pass over first, for numbered pages.' })
  skip!: number;
}

@ObjectType({ simpleResolvers: true, description: 'Someone signed in with Companies House, for one company.' })
export class Filer {
  @Field(() => String)
  companyNumber!: string;

  @Field(() => String)
  email!: string;
}
