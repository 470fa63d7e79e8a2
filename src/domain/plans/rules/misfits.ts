import type { Sql } from '../../../db/sql.js';
import type { CaseFilter, FilterType } from '../../../entities/plans/rules.js';
import { headerKey } from '../../../support/csv/index.js';
import { Refusal, type Problem } from '../../../support/errors.js';
import { problem } from '../input.js';
import type { Audience } from './audience.js';
import { sourceOf, unreadableSql } from './filters.js';

const ADVICE: Record<Exclude<FilterType, 'TEXT'>, string> = {
  NUMBER: 'Write it as a number, such as 1200.50. If a value such as 1.200 means 1.2, filter with the type DECIMAL',
  DECIMAL: 'Write it as a number, such as 1200.50',
  DATE: 'Write it as a date, such as 2027-03-05, or filter with the type DATE_DAY_FIRST or DATE_MONTH_FIRST',
  DATE_DAY_FIRST: 'Write it as a date, such as 2027-03-25 or 25/03/2027',
  DATE_MONTH_FIRST: 'Write it as a date, such as 2027-03-25 or 03/25/2027',
};

/**
 * A filter that does not fit a plan's open cases would silently reach the wrong people. With `caseIds`, only those
 * cases are looked at. A message names a case and a field but never a value, since viewers can read a rule's error.
 */
export async function filterMisfits(sql: Sql, { planId, filters }: Audience, caseIds?: string[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [index, filter] of filters.entries()) {
    const message =
      (await unknownAttribute(sql, planId, filter)) ?? (await unreadableValue(sql, planId, filter, caseIds));
    if (message) problems.push(problem('INVALID', message, 'input', 'filters', String(index), 'field'));
  }
  return problems;
}

export async function refuseMisfits(sql: Sql, audience: Audience, caseIds?: string[]): Promise<void> {
  Refusal.throwIfAny(await filterMisfits(sql, audience, caseIds));
}

async function unknownAttribute(sql: Sql, planId: string, filter: CaseFilter): Promise<string | undefined> {
  const source = sourceOf(filter);
  if ('field' in source) return undefined;
  const { unknown } = await sql.one<{ unknown: boolean }>(
    `select not exists(select from docket.plan_attributes where plan_id = $1 and key = $2)
            and exists(select from docket.case_tallies where plan_id = $1 and count > 0) as unknown`,
    [planId, headerKey(source.attribute)],
  );
  return unknown ? `No case in this plan has a field or attribute called "${source.attribute}"` : undefined;
}

async function unreadableValue(
  sql: Sql,
  planId: string,
  filter: CaseFilter,
  caseIds?: string[],
): Promise<string | undefined> {
  if (filter.type === 'TEXT' || filter.values.length === 0) return undefined;
  const values: unknown[] = [planId, caseIds];
  const misfit = await sql.row<{ name: string }>(
    `select coalesce(reference, id::text) as name from docket.cases c
     where plan_id = $1 and status = 'OPEN' and ($2::uuid[] is null or id = any($2))
       and ${unreadableSql(planId, filter, values)} limit 1`,
    values,
  );
  return (
    misfit &&
    `Case ${misfit.name} has a "${filter.field}" that cannot be read, or reads two ways. ${ADVICE[filter.type]}`
  );
}
