import { announce } from '../../../db/change-feed.js';
import { endCases } from '../cases/endings.js';
import { TOPICS, type Context } from '../context.js';
import {
  announceRules,
  CHUNK_SIZE,
  DUE,
  fireChunk,
  noteFailure,
  READY,
  RULE_COLUMNS,
  startDueRules,
  type Rule,
} from './firing.js';
import { catchUpArrivals } from './late-cases.js';

interface Work {
  due: boolean;
  firing: string[];
  arrivals: boolean | null;
  closing: string[];
}

/** With nothing due, this statement on a few small indexes is all that a pass costs. */
const FIND_WORK = `
  select exists(select from docket.action_rules r where ${DUE}) as due,
         array(select id::text from docket.action_rules r where ${READY} order by priority, trigger_at) as firing,
         (select min(at) from docket.case_arrivals) <= now() as arrivals,
         array(select id::text from docket.action_plans where status = 'CLOSING') as closing`;

/** Turns rules into actions. Each pass does one chunk of each piece of work, so a large plan keeps no other waiting. */
export async function executePlans(context: Context, signal: AbortSignal): Promise<void> {
  for (let busy = true; busy && !signal.aborted;) {
    const { due, firing, arrivals, closing } = await context.db.one<Work>(FIND_WORK);
    const progress = [due && (await startDueRules(context))];
    for (const id of firing) {
      progress.push(await fireChunk(context, id).catch((error: unknown) => noteFailure(context, id, error)));
    }
    if (arrivals) progress.push(await catchUpArrivals(context));
    for (const id of closing) progress.push(await closeChunk(context, id));
    busy = progress.includes(true);
  }
}

function closeChunk(context: Context, planId: string): Promise<boolean> {
  return context.db.transaction(async (tx) => {
    const chunk = { where: 'c.plan_id = $1', values: [planId], limit: CHUNK_SIZE };
    if ((await endCases(context, tx, chunk, 'PLAN_CLOSED')).length > 0) return true;
    const rules = await tx.rows<Rule>(
      `with job as (update docket.plan_jobs set state = 'COMPLETED', updated_at = now() where plan_id = $1 and state = 'SUBMITTED')
       update docket.action_rules r set status = 'SKIPPED' where plan_id = $1 and status <> 'FIRED' returning ${RULE_COLUMNS}`,
      [planId],
    );
    await tx.run(`update docket.action_plans set status = 'CLOSED' where id = $1`, [planId]);
    await announceRules(tx, rules);
    await announce(tx, TOPICS.plan, [planId]);
    return false;
  });
}
