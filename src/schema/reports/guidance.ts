import { Field, InputType, ObjectType, registerEnumType } from 'type-graphql';
import { EligibilityOutcome, TradingYear, type EligibilityAnswers } from '../../domain/reports/eligibility.js';
import { DateScalar } from '../scalars.js';

registerEnumType(TradingYear, { name: 'TradingYear', description: 'Which of its financial years a business is in.' });
registerEnumType(EligibilityOutcome, { name: 'EligibilityOutcome' });

const Answer = (): PropertyDecorator => Field(() => Boolean, { nullable: true });

@InputType({ description: 'The answers so far. Each field is named by the question that asks for it.' })
export class EligibilityInput implements EligibilityAnswers {
  @Field(() => TradingYear, { nullable: true })
  tradingYear?: TradingYear | null;

  @Answer() isUkCompany?: boolean | null;
  @Answer() turnover?: boolean | null;
  @Answer() balanceSheet?: boolean | null;
  @Answer() employees?: boolean | null;
  @Answer() hasSubsidiaries?: boolean | null;
  @Answer() groupTurnover?: boolean | null;
  @Answer() groupBalanceSheet?: boolean | null;
  @Answer() groupEmployees?: boolean | null;
}

@ObjectType({ simpleResolvers: true })
class EligibilityChoice {
  @Field(() => String, { description: '"true", "false" or a TradingYear.' })
  value!: string;

  @Field(() => String)
  label!: string;
}

@ObjectType({ simpleResolvers: true })
class EligibilityQuestion {
  @Field(() => String, { description: 'The field of EligibilityInput that answers it.' })
  name!: string;

  @Field(() => String)
  text!: string;

  @Field(() => String, { nullable: true })
  hint!: string | null;

  @Field(() => [EligibilityChoice])
  choices!: EligibilityChoice[];
}

@ObjectType({ simpleResolvers: true })
export class Eligibility {
  @Field(() => EligibilityQuestion, { nullable: true, description: 'The next to ask. Null once there is an outcome.' })
  question!: EligibilityQuestion | null;

  @Field(() => EligibilityOutcome, { nullable: true })
  outcome!: EligibilityOutcome | null;
}

@ObjectType({ simpleResolvers: true })
class ReportingPeriod {
  @Field(() => DateScalar)
  startDate!: string;

  @Field(() => DateScalar)
  endDate!: string;

  @Field(() => DateScalar, { description: 'It does not move for weekends. A late report is still accepted.' })
  deadline!: string;
}

@ObjectType({ simpleResolvers: true })
export class ReportingYear {
  @Field(() => DateScalar)
  startDate!: string;

  @Field(() => DateScalar)
  endDate!: string;

  @Field(() => Boolean, {
    description: 'The year given began before the duty did, so this is the first that it covers.',
  })
  movedOn!: boolean;

  @Field(() => [ReportingPeriod])
  periods!: ReportingPeriod[];
}
