import { announce, MAX_IDS } from '../../../db/change-feed.js';
import type { Transaction } from '../../../db/sql.js';
import type { CaseFilter } from '../../../entities/plans/rules.js';
import { distinct } from '../../../support/collections.js';
import { describeError, isPassing, Refusal } from '../../../support/errors.js';
import { announceActions, CHANGED, nudgeDistribution, type ChangedAction } from '../actions/moves.js';
import { endAnswered } from '../cases/answers.js';
import { TOPICS, type Context } from '../context.js';
import { backOffSeconds } from '../distribution/queue.js';
import { GRACE, inExerciseSql, uncontactedSql } from './audience.js';
import { refuseMisfits } from './misfits.js';

export const CHUNK_SIZE = 5000;
const MAX_FAILURES = 3;

export interface Rule {
  id: string;
  planId: string;
  filters: CaseFilter[];
  last_case_id: string | null;
  failures: number;
}

export const RULE_COLUMNS = 'r.id, r.plan_id as "planId", r.filters, r.last_case_id, r.failures';
const IN_ACTIVE_PLAN = `exists(select from docket.action_plans p where p.id = r.plan_id and p.status = 'ACTIVE')`;
export const DUE = `r.status = 'SCHEDULED' and r.trigger_at <= now() and ${IN_ACTIVE_PLAN}`;
export const READY = `r.status = 'FIRING' and (r.retry_at is null or r.retry_at <= now()) and ${IN_ACTIVE_PLAN}`;

/**
 * Marks locked rules as firing, and records a job for each. This commits before any case is read: so a case is either
 * in view when the rule goes through its plan, or its arrival is handled later and finds the rule marked.
 */
export async function startFiring(
  tx: Transaction,
  ids: string[],
  windowStart: 'trigger_at' | 'now()',
  by: string,
): Promise<void> {
  await tx.run(
    `with started as (
       update docket.action_rules r
       set status = 'FIRING', fired_at = now(), open_until = ${windowStart} + ${GRACE}, last_case_id = null,
           cases_done = 0, failures = 0, retry_at = null, error = null,
           cases_total = (select coalesce(sum(count), 0) from docket.case_tallies where plan_id = r.plan_id and status = 'OPEN')
       where id = any($1) returning id, plan_id)
     insert into docket.plan_jobs (plan_id, rule_id, created_by) select plan_id, id, $2 from started on conflict do nothing`,
    [ids, by],
  );
}

export function startDueRules(context: Context): Promise<boolean> {
  return context.db.transaction(async (tx) => {
    const rules = await tx.rows<Rule & { missed: boolean }>(
      `select ${RULE_COLUMNS}, trigger_at <= now() - ${GRACE} as missed from docket.action_rules r
       where ${DUE} for no key update skip locked`,
    );
    const idsOf = (missed: boolean): string[] => rules.filter((rule) => rule.missed === missed).map(({ id }) => id);
    await tx.run(`update docket.action_rules set status = 'MISSED' where id = any($1)`, [idsOf(true)]);
    await startFiring(tx, idsOf(false), 'trigger_at', 'SYSTEM');
    await announceRules(tx, rules);
    return rules.length > 0;
  });
}

/** The place reached commits with the chunk's actions, so any worker can carry on after a crash. */
export function fireChunk(context: Context, id: string): Promise<boolean> {
  return context.db.transaction(async (tx) => {
    const rule = await tx.row<Rule>(
      `select ${RULE_COLUMNS} from docket.action_rules r where id = $1 and ${READY} for no key update skip locked`,
      [id],
    );
    if (!rule) return false;
    const { ids } = await tx.one<{ ids: string[] }>(
      `select to_json(array(select id from docket.cases
         where plan_id = $1 and status = 'OPEN' and ($2::uuid is null or id > $2) order by id limit $3)) as ids`,
      [rule.planId, rule.last_case_id, CHUNK_SIZE],
    );
    const span = { where: 'c.plan_id = $1 and c.id between $2 and $3', values: [rule.planId, ids[0], ids.at(-1)] };
    await endAnswered(context, tx, span);
    const created = await createActions(tx, rule, ids, 'c.arrived_at <= r.open_until');
    const finished = ids.length < CHUNK_SIZE;
    await tx.run(
      `with job as (
         update docket.plan_jobs set actions_created = actions_created + $5, updated_at = now(),
                state = case when $4 then 'COMPLETED' else state end
         where rule_id = $1 and state = 'SUBMITTED')
       update docket.action_rules
       set last_case_id = $2, cases_done = cases_done + $3, failures = 0, retry_at = null, error = null,
           cases_total = case when $4 then cases_done + $3 else greatest(cases_total, cases_done + $3) end,
           status = case when $4 then 'FIRED' else status end
       where id = $1`,
      [id, ids.at(-1), ids.length, finished, created],
    );
    if (finished) await noteRun(tx, rule.planId);
    await announceRules(tx, [rule]);
    return true;
  });
}

/** An outage uses up no attempts, and a refusal uses them all. */
export function noteFailure(context: Context, id: string, error: unknown): Promise<boolean> {
  if (isPassing(error)) throw error;
  context.log.warn({ err: error, rule: id }, 'A rule could not fire');
  return context.db.transaction(async (tx) => {
    const rule = await tx.row<Rule>(
      `select ${RULE_COLUMNS} from docket.action_rules r where id = $1 and status = 'FIRING' for no key update`,
      [id],
    );
    if (!rule) return false;
    const isFinal = error instanceof Refusal || rule.failures + 1 >= MAX_FAILURES;
    await tx.run(
      `with job as (update docket.plan_jobs set state = 'FAILED', updated_at = now() where rule_id = $1 and state = 'SUBMITTED' and $4)
       update docket.action_rules set failures = failures + 1, error = $2, retry_at = now() + make_interval(secs => $3),
              status = case when $4 then 'FAILED' else status end
       where id = $1`,
      [id, describeError(error), backOffSeconds(rule.failures + 1), isFinal],
    );
    await announceRules(tx, [rule]);
    return false;
  });
}

/** It locks the plan, so it must come after every action is made: another worker may be making the same ones. */
export async function noteRun(tx: Transaction, planId: string): Promise<void> {
  await tx.run('update docket.action_plans set last_run_at = now() where id = $1', [planId]);
}

/** The unique key on case and rule settles any race. Returns how many actions were new. */
export async function createActions(
  tx: Transaction,
  rule: Rule,
  caseIds: string[],
  condition: string,
): Promise<number> {
  await refuseMisfits(tx, rule, caseIds);
  const values: unknown[] = [rule.id, caseIds];
  const created = await tx.rows<ChangedAction & { total: number }>(
    `with created as (
       insert into docket.actions (case_id, plan_id, rule_id, action_type, priority, upstream)
       select c.id, r.plan_id, r.id, r.action_type, r.priority, c.exercise_id is not null
       from docket.cases c join docket.action_rules r on r.id = $1
       where c.id = any($2) and ${uncontactedSql({ ...rule, id: null }, values)} and ${inExerciseSql()} and ${condition}
       order by c.id on conflict (case_id, rule_id) do nothing returning ${CHANGED})
     select *, (select count(*) from created) as total from created limit ${MAX_IDS + 1}`,
    values,
  );
  if (!created[0]) return 0;
  await announceActions(tx, created);
  await nudgeDistribution(tx);
  return created[0].total;
}

export async function announceRules(tx: Transaction, rules: Rule[]): Promise<void> {
  await announce(
    tx,
    TOPICS.rule,
    rules.map(({ id }) => id),
  );
  await announce(tx, TOPICS.plan, distinct(rules.map(({ planId }) => planId)));
}
