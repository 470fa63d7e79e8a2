import { Arg, Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../../db/paging.js';
import type { CompanySearch } from '../../domain/reports/companies.js';
import type { Report } from '../../domain/reports/report.js';
import { clientOf } from '../../domain/reports/visitors.js';
import { Public } from '../../schema/allow.js';
import { Company, CompanyConnection, NumberedPageArgs } from '../../schema/reports/company.js';
import { ReportConnection } from '../../schema/reports/report.js';
import { Refusal } from '../../support/errors.js';
import type { Context } from '../context.js';

@Resolver(() => Company)
export class CompanyResolver {
  @Public()
  @Query(() => CompanyConnection, {
    description: 'Searches Companies House by name or number. Without a key, it is rate-limited by address.',
  })
  companies(
    @Arg('search', () => String) search: string,
    @Args(() => NumberedPageArgs) page: NumberedPageArgs,
    @Ctx() context: Context,
  ): Promise<CompanySearch> {
    return context.docket.reports.companies.search(search, page, skipOf(page), clientOf(context));
  }

  @Public()
  @Query(() => Company, {
    nullable: true,
    description: 'Null if there is no such company. One that has filed is found even when Companies House is down.',
  })
  company(@Arg('number', () => String) number: string, @Ctx() context: Context): Promise<Company | null> {
    return context.docket.reports.companies.find(number, clientOf(context));
  }

  @FieldResolver(() => ReportConnection, { description: 'Latest period first, without archived reports.' })
  reports(
    @Root() company: Company,
    @Args(() => NumberedPageArgs) page: NumberedPageArgs,
    @Ctx() { docket }: Context,
  ): Promise<Page<Report>> {
    return docket.reports.store.ofCompany(company.number, page, skipOf(page));
  }
}

function skipOf({ skip }: NumberedPageArgs): number {
  if (skip < 0) throw Refusal.because('INVALID', '"skip" cannot be negative', ['skip']);
  return skip;
}
