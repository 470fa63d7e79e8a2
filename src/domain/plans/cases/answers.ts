import type { Transaction } from '../../../db/sql.js';
import type { Context } from '../context.js';
import { endCases, endCasesInBatches, type Selection } from './endings.js';

export const HAS_FILED = `exists(
  select from docket.action_plans p join docket.reports r on r.end_date between p.period_start and p.period_end
  where p.id = c.plan_id and r.company_number = c.details ->> 'companyNumber' and r.archived_at is null)`;

export async function endByFiling(
  context: Context,
  tx: Transaction,
  { companyNumber, endDate }: { companyNumber: string; endDate: string },
): Promise<void> {
  const where = `c.details ->> 'companyNumber' = $1 and exists(
    select from docket.action_plans p where p.id = c.plan_id and $2 between p.period_start and p.period_end)`;
  await endCases(context, tx, { where, values: [companyNumber, endDate] }, 'REPORT_FILED');
}

export async function endByRecords(context: Context, tx: Transaction, table: string, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  const where = `c.details ->> 'recordKey' = any($2) and c.details ->> 'recordTable' = $1 and exists(
    select from docket.action_plans p where p.id = c.plan_id and p.completes_on_record_submit)`;
  await endCases(context, tx, { where, values: [table, keys] }, 'RECORD_SUBMITTED');
}

/** Completes those cases whose answers no listener heard: they came before the case did, or in an imported report. */
export async function endAnswered(context: Context, tx: Transaction, cases: Selection): Promise<void> {
  await endCases(context, tx, alreadyFiled(cases), 'REPORT_FILED');
  // The subquery reads one entry of an index, and spares the rest where no case names a record.
  const named = await tx.rows<{ table: string; keys: string[] }>(
    `select details ->> 'recordTable' as table, array_agg(details ->> 'recordKey') as keys from docket.cases c
     where (select min(details ->> 'recordKey') from docket.cases) is not null
       and ${cases.where} and status = 'OPEN' and details ->> 'recordKey' is not null group by 1`,
    cases.values,
  );
  for (const { table, keys } of named) {
    await endByRecords(context, tx, table, await context.records.submittedAmong(tx, table, keys));
  }
}

/** For when a plan's period changes, which may make answers of reports already filed. */
export function endFiledInPlan(context: Context, planId: string): Promise<void> {
  return endCasesInBatches(context, alreadyFiled({ where: 'c.plan_id = $1', values: [planId] }), 'REPORT_FILED');
}

function alreadyFiled({ where, values }: Selection): Selection {
  return { where: `${where} and c.details ->> 'companyNumber' is not null and ${HAS_FILED}`, values };
}
