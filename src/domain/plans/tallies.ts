import type { Database } from '../../db/database.js';
import { loadMany } from '../../db/loaders.js';
import type { Sql } from '../../db/sql.js';
import type { ActionProblem, ActionState } from '../../entities/plans/actions.js';
import type { CaseStatus } from '../../entities/plans/cases.js';

export interface ActionFilter {
  planId?: string | null;
  ruleId?: string | null;
  caseId?: string | null;
  actionType?: string | null;
  state?: ActionState | null;
  problem?: ActionProblem | null;
}

/** For actions and their tallies alike. The parameters are the plan, rule, type, state and problem. */
export const MATCHES_FILTER = `($1::uuid is null or plan_id = $1) and ($2::uuid is null or rule_id = $2)
  and ($3::text is null or action_type = $3) and ($4::text is null or state = $4) and ($5::text is null or problem = $5)`;

export interface ActionCounts {
  total: number;
  waiting: number;
  held: number;
  failed: number;
  sent: number;
  cancelled: number;
  byState: { state: ActionState; count: number }[];
}

export interface CaseCounts {
  total: number;
  open: number;
  completed: number;
  closed: number;
  responseRate: number | null;
}

export interface ResponsePoint {
  at: Date;
  completed: number;
  completedSoFar: number;
  responseRate: number;
}

export type ResponseInterval = 'HOUR' | 'DAY';

interface Tally {
  key: string;
  count: number;
}

const SENT: ActionState[] = ['PENDING', 'ACTIVE', 'COMPLETED'];

const sum = (tallies: Tally[]): number => tallies.reduce((total, { count }) => total + count, 0);

/** Counts of actions and cases, from the tables that triggers keep. None of these reads an action or a case. */
export class Tallies {
  readonly actionsOfPlan: (planId: string) => Promise<ActionCounts>;
  readonly actionsOfRule: (ruleId: string) => Promise<ActionCounts>;
  private readonly caseTallies: (planId: string) => Promise<(Tally & { status: CaseStatus })[]>;
  private readonly completions: Record<ResponseInterval, (planId: string) => Promise<(Tally & { at: Date })[]>>;

  constructor(private readonly db: Database) {
    this.actionsOfPlan = this.actionCounter('plan_id');
    this.actionsOfRule = this.actionCounter('rule_id');
    this.caseTallies = this.loader('case_tallies', 'plan_id', ['status']);
    const completions = (unit: string): typeof this.completions.DAY =>
      this.loader('case_tallies', 'plan_id', [`date_trunc('${unit}', ended_hour) as at`], "status = 'COMPLETED'");
    this.completions = { HOUR: completions('hour'), DAY: completions('day') };
  }

  async casesOfPlan(planId: string): Promise<CaseCounts> {
    const tallies = await this.caseTallies(planId);
    const count = (status: CaseStatus): number => sum(tallies.filter((tally) => tally.status === status));
    const [total, completed] = [sum(tallies), count('COMPLETED')];
    const responseRate = total > 0 ? completed / total : null;
    return { total, open: count('OPEN'), completed, closed: count('CLOSED'), responseRate };
  }

  async responses(planId: string, interval: ResponseInterval): Promise<ResponsePoint[]> {
    const [{ total }, completions] = await Promise.all([this.casesOfPlan(planId), this.completions[interval](planId)]);
    let completedSoFar = 0;
    return completions.map(({ at, count }) => {
      completedSoFar += count;
      return { at, completed: count, completedSoFar, responseRate: completedSoFar / Math.max(total, completedSoFar) };
    });
  }

  /** Merges the changes appended since last time into one row for each group. */
  async fold(): Promise<void> {
    await this.foldTable('action_tallies', 'plan_id, rule_id, action_type, state, problem, distributed_hour');
    await this.foldTable('case_tallies', 'plan_id, status, ended_hour');
  }

  private async foldTable(table: string, groups: string): Promise<void> {
    await this.db.run(
      `with changes as (
         delete from docket.${table} where ctid = any(array(
           select ctid from docket.${table} where plan_id in (select plan_id from docket.${table} where not folded)
           for update skip locked))
         returning *)
       insert into docket.${table} (${groups}, count, folded)
       select ${groups}, sum(count), true from changes group by ${groups} having sum(count) <> 0`,
    );
  }

  private actionCounter(column: string): (id: string) => Promise<ActionCounts> {
    type Group = { state: ActionState; problem: ActionProblem | null };
    const load = this.loader<Group>('action_tallies', column, ['state', 'problem']);
    return async (id) => {
      const tallies = await load(id);
      const count = (matches: (group: Group) => boolean): number => sum(tallies.filter(matches));
      const states = [...new Set(tallies.map(({ state }) => state))];
      return {
        total: sum(tallies),
        waiting: count(({ state, problem }) => state === 'SUBMITTED' && !problem),
        held: count(({ problem }) => problem === 'HELD'),
        failed: count(({ problem }) => problem === 'FAILED'),
        sent: count(({ state }) => SENT.includes(state)),
        cancelled: count(({ state }) => state === 'CANCELLED' || state === 'ABORTED'),
        byState: states.map((state) => ({ state, count: count((group) => group.state === state) })),
      };
    };
  }

  private loader<Group>(
    table: string,
    key: string,
    groups: string[],
    where = 'true',
  ): (id: string) => Promise<(Tally & Group)[]> {
    const positions = groups.map((_, index) => index + 2).join();
    return loadMany<Tally & Group>({
      read: (ids) =>
        this.db.rows(
          `select ${key} as key, ${groups.join()}, sum(count) as count from docket.${table} where ${key} = any($1) and ${where}
           group by 1, ${positions} having sum(count) <> 0 order by 2`,
          [ids],
        ),
      keyOf: (tally) => tally.key,
    });
  }
}

export async function countCases(sql: Sql, planId?: string | null, status?: CaseStatus | null): Promise<number> {
  const { count } = await sql.one<Tally>(
    `select coalesce(sum(count), 0) as count from docket.case_tallies
     where ($1::uuid is null or plan_id = $1) and ($2::text is null or status = $2)`,
    [planId, status],
  );
  return count;
}
