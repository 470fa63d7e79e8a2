import { announce, nudge } from '../../../db/change-feed.js';
import type { Sql, Transaction } from '../../../db/sql.js';
import type { ActionProblem, ActionState } from '../../../entities/plans/actions.js';
import { distinct } from '../../../support/collections.js';
import { JOBS, TOPICS } from '../context.js';
import { changesOn, type ActionEvent } from './state-machine.js';

export interface ChangedAction {
  id: string;
  case_id: string;
  plan_id: string;
  rule_id: string | null;
}

export const CHANGED = 'id, case_id, plan_id, rule_id';

/** Tells whoever follows these actions, or the cases, rules and plans whose timelines and counts include them. */
export async function announceActions(sql: Sql, actions: readonly ChangedAction[]): Promise<void> {
  const topics = { id: TOPICS.action, case_id: TOPICS.case, rule_id: TOPICS.rule, plan_id: TOPICS.plan };
  for (const [column, topic] of Object.entries(topics)) {
    await announce(sql, topic, distinct(actions.map((action) => action[column as keyof ChangedAction])));
  }
}

export const nudgeDistribution = (sql: Sql): Promise<void> => nudge(sql, JOBS.distribution, JOBS.upstream);

/** Applies an event to those of the actions that it changes, records it in their history, and returns their ids. */
export async function moveActions(
  tx: Transaction,
  ids: readonly string[],
  event: ActionEvent,
  why: string | null = null,
): Promise<string[]> {
  if (ids.length === 0) return [];
  const moved = await tx.rows<ChangedAction & { state: ActionState }>(
    `with moved as (
       update docket.actions
       set state = $2::jsonb ->> state, updated_at = now(), lease = null,
           attempt_count = case when $3 = 'CANCELLATION_DISTRIBUTED' then attempt_count + 1 else 0 end,
           problem = null, problem_message = null,
           due_at = case when $2::jsonb ->> state in ('SUBMITTED', 'CANCEL_SUBMITTED') then now() end
       where id = any($1) and $2::jsonb ->> state is not null
       returning ${CHANGED}, state
     ), recorded as (
       insert into docket.action_events (action_id, event, state, situation) select id, $3, state, $4 from moved
     )
     select * from moved`,
    [ids, changesOn(event), event, why],
  );
  await announceActions(tx, moved);
  if (moved.some(({ state }) => state.endsWith('SUBMITTED'))) await nudgeDistribution(tx);
  return moved.map(({ id }) => id);
}

export interface Retry {
  ids?: string[] | null;
  planId?: string | null;
  message?: string;
  problem?: ActionProblem | null;
}

/** Puts held and failed actions back in the queue with fresh attempts. Returns how many. */
export async function retryActions(tx: Transaction, { ids, planId, message, problem }: Retry): Promise<number> {
  const retried = await tx.run(
    `update docket.actions set problem = null, problem_message = null, attempt_count = 0, due_at = now(), updated_at = now()
     where problem is not null and ($1::uuid[] is null or id = any($1)) and ($2::uuid is null or plan_id = $2)
       and ($3::text is null or problem_message = $3) and ($4::text is null or problem = $4)`,
    [ids, planId, message, problem],
  );
  if (retried === 0) return 0;
  for (const topic of Object.values(TOPICS)) await announce(tx, topic, null);
  await nudgeDistribution(tx);
  return retried;
}
