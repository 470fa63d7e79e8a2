import { Arg, Ctx, Query, Resolver } from 'type-graphql';
import { assessEligibility } from '../../domain/reports/eligibility.js';
import { reportingYear } from '../../domain/reports/periods.js';
import { Public } from '../../schema/allow.js';
import { Eligibility, EligibilityInput, ReportingYear } from '../../schema/reports/guidance.js';
import { DateScalar } from '../../schema/scalars.js';
import type { Context } from '../context.js';

@Resolver()
export class GuidanceResolver {
  @Public()
  @Query(() => Eligibility, {
    description: 'Must this business report? Ask again with each answer until it is settled.',
  })
  eligibility(
    @Arg('financialYearStart', () => DateScalar, { description: 'It picks the size limits.' }) yearStart: string,
    @Arg('answers', () => EligibilityInput, { nullable: true }) answers: EligibilityInput | null,
  ): Eligibility {
    return assessEligibility(yearStart, answers ?? {});
  }

  @Public()
  @Query(() => ReportingYear, { description: 'The reporting periods and deadlines of a financial year.' })
  reportingYear(
    @Arg('startDate', () => DateScalar) startDate: string,
    @Arg('endDate', () => DateScalar) endDate: string,
    @Ctx() { docket }: Context,
  ): ReportingYear {
    return reportingYear(startDate, endDate, docket.settings.reports.dutyStart);
  }
}
