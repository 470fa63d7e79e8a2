import type { Transaction } from '../../../db/sql.js';
import { endAnswered } from '../cases/answers.js';
import { withIds } from '../cases/endings.js';
import type { Context } from '../context.js';
import { CHUNK_SIZE, createActions, noteRun, RULE_COLUMNS, type Rule } from './firing.js';

/** Gives new and changed cases the rules that fired shortly before they came. */
export function catchUpArrivals(context: Context): Promise<boolean> {
  return context.db.transaction(async (tx) => {
    const arrivals = await tx.rows<{ case_id: string; at: Date }>(
      `delete from docket.case_arrivals where ctid = any(array(
         select ctid from docket.case_arrivals where at <= now() order by at limit $1 for update skip locked))
       returning case_id, at`,
      [CHUNK_SIZE],
    );
    if (arrivals.length === 0) return false;
    const ids = arrivals.map(({ case_id }) => case_id);
    await endAnswered(context, tx, withIds(ids));
    const rules = await tx.rows<Rule & { open_until: Date }>(
      `select ${RULE_COLUMNS}, r.open_until from docket.action_rules r
       where status in ('FIRING', 'FIRED') and open_until >= $2
         and plan_id in (select plan_id from docket.cases where id = any($1))
       order by trigger_at, id for key share`,
      [ids, new Date(Math.min(...arrivals.map(({ at }) => at.getTime())))],
    );
    const plansRun = new Set<string>();
    for (const rule of rules) {
      const inTime = arrivals.filter(({ at }) => at <= rule.open_until).map(({ case_id }) => case_id);
      if (await catchUp(tx, rule, inTime)) plansRun.add(rule.planId);
    }
    for (const planId of [...plansRun].sort()) await noteRun(tx, planId);
    return true;
  });
}

/** True if it made actions. A rule that fails here goes back to firing, where its failures are counted and shown. */
async function catchUp(tx: Transaction, rule: Rule, caseIds: string[]): Promise<boolean> {
  await tx.run('savepoint rule');
  try {
    const created = await createActions(tx, rule, caseIds, 'true');
    if (created === 0) return false;
    await tx.run(
      `insert into docket.plan_jobs (plan_id, rule_id, created_by, state, actions_created)
       values ($1, $2, 'SYSTEM', 'COMPLETED', $3)`,
      [rule.planId, rule.id, created],
    );
    return true;
  } catch {
    await tx.run('rollback to rule');
    await tx.run(
      `update docket.action_rules set status = 'FIRING', last_case_id = null, cases_done = 0 where id = $1`,
      [rule.id],
    );
    return false;
  }
}
