import { DateTime } from 'luxon';
import { loadEntity, loadOne } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import type { ActionState, Handler } from '../../entities/plans/actions.js';
import { ManagementReportEntity, type ManagementReport } from '../../entities/plans/plans.js';
import type { CaseFilter } from '../../entities/plans/rules.js';
import { groupBy } from '../../support/collections.js';
import { csvLine } from '../../support/csv/index.js';
import type { Context } from './context.js';
import { uncontactedSql } from './rules/audience.js';

const HEADER = [
  'Action Plan No',
  'Action Plan Name',
  'Action Type',
  'Action Plan Start Date',
  'Trigger Time',
  'Handler',
  'Count',
  'State',
];
const HANDLER_NAMES: Record<Handler, string> = { PRINTER: 'Printer', NOTIFY: 'Notify', FIELD: 'Field' };

interface RuleColumns {
  actionPlanNumber: number;
  actionPlanName: string;
  actionType: string;
  triggerAt: string;
  handler: Handler;
}

interface Group {
  startDate: string | null;
  createdOn: string | null;
  state: ActionState | null;
  count: number;
}

export type ReportRow = RuleColumns & Group;

interface Rule {
  id: string;
  planId: string;
  filters: CaseFilter[];
  hasOpenCases: boolean;
  columns: RuleColumns;
}

/** Stored counts of each rule's actions, and of the cases that it has yet to reach. */
export class ManagementReports {
  readonly find: (id: string) => Promise<ManagementReport | null>;
  private readonly findRows: (id: number) => Promise<{ id: number; rows: ReportRow[] } | null>;

  constructor(private readonly context: Context) {
    const { db } = context;
    this.find = loadEntity(db, ManagementReportEntity, 'serial');
    this.findRows = loadOne<{ id: number; rows: ReportRow[] }>({
      read: (ids) => db.rows('select id, rows from docket.management_reports where id = any($1)', [ids]),
      keyOf: (report) => report.id,
    });
  }

  list(page: PageRequest): Promise<Page<ManagementReport>> {
    return pageEntities(this.context.db, ManagementReportEntity, page, { by: 'id' });
  }

  async latest(): Promise<ManagementReport | null> {
    return (await this.list({ first: 1 })).nodes[0] ?? null;
  }

  async rowsOf(id: number): Promise<ReportRow[]> {
    return (await this.findRows(id))?.rows ?? [];
  }

  async csvOf(id: number): Promise<string> {
    const zone = this.context.settings.timeZone;
    const lines = (await this.rowsOf(id)).map((row) => {
      const triggerTime = DateTime.fromISO(row.triggerAt, { zone }).toFormat('yyyy-MM-dd HH:mm:ss');
      const { actionPlanNumber, actionPlanName, actionType, startDate, handler, count, state } = row;
      return [
        actionPlanNumber,
        actionPlanName,
        actionType,
        startDate,
        triggerTime,
        HANDLER_NAMES[handler],
        count,
        state,
      ];
    });
    return [HEADER, ...lines].map(csvLine).join('');
  }

  /** Stores a new report, and drops the oldest beyond the number kept. */
  async make(): Promise<ManagementReport | null> {
    const { db, settings } = this.context;
    const rows = await db.transaction(async (tx) => {
      await tx.run('set transaction isolation level repeatable read, read only');
      return countEverything(tx);
    });
    const { id } = await db.one<{ id: string }>(
      `with dropped as (
         delete from docket.management_reports where id in (select id from docket.management_reports order by id desc offset $3))
       insert into docket.management_reports (row_count, rows) values ($1, $2) returning id`,
      [rows.length, JSON.stringify(rows), settings.plans.reportsKept - 1],
    );
    return this.find(id);
  }
}

async function countEverything(tx: Transaction): Promise<ReportRow[]> {
  const rules = await tx.rows<Rule>(
    `select r.id, r.plan_id as "planId", r.filters,
            p.id in (select plan_id from docket.case_tallies where status = 'OPEN' group by 1 having sum(count) > 0) as "hasOpenCases",
            json_build_object('actionPlanNumber', p.number, 'actionPlanName', p.description, 'actionType', t.description,
                              'triggerAt', r.trigger_at, 'handler', t.handler) as columns
     from docket.action_rules r join docket.action_plans p on p.id = r.plan_id
     join docket.action_types t on t.name = r.action_type
     order by p.number, r.trigger_at, r.name`,
  );
  const actions = await tx.rows<Group & { rule_id: string }>(
    `select rule_id, e.starts_at::date as "startDate", a.created_at::date as "createdOn", a.state, count(*)
     from docket.actions a
     left join (docket.cases c join docket.exercises e on e.id = c.exercise_id) on c.id = a.case_id
     where rule_id is not null group by 1, 2, 3, 4 order by 3, 4`,
  );
  const actionsOf = groupBy(actions, (group) => group.rule_id);

  const rows: ReportRow[] = [];
  for (const rule of rules) {
    const groups = [...(actionsOf.get(rule.id) ?? []), ...(rule.hasOpenCases ? await countUncontacted(tx, rule) : [])];
    if (groups.length === 0) groups.push({ startDate: null, createdOn: null, state: null, count: 0 });
    groups.sort((a, b) => (a.startDate ?? '').localeCompare(b.startDate ?? ''));
    rows.push(
      ...groups.map(({ startDate, createdOn, state, count }) => ({
        ...rule.columns,
        startDate,
        createdOn,
        state,
        count,
      })),
    );
  }
  return rows;
}

function countUncontacted(tx: Transaction, rule: Rule): Promise<Group[]> {
  const values: unknown[] = [];
  return tx.rows(
    `select e.starts_at::date as "startDate", null as "createdOn", null as state, count(*)
     from docket.cases c left join docket.exercises e on e.id = c.exercise_id
     where ${uncontactedSql(rule, values)} group by 1`,
    values,
  );
}
