import { nudge } from '../../../db/change-feed.js';
import type { Transaction } from '../../../db/sql.js';
import type { ActionState } from '../../../entities/plans/actions.js';
import type { CaseEvent } from '../../../gateways/survey-services/survey-services.js';
import type { Feedback, FeedbackOutcome } from '../../printing/feedback.js';
import { JOBS, type Context } from '../context.js';
import { backOffSeconds } from '../distribution/queue.js';
import { announceActions, CHANGED, type ChangedAction } from './moves.js';
import { isEcho, nextState } from './state-machine.js';

const CASE_EVENT_CATEGORIES: Partial<Record<FeedbackOutcome, string>> = {
  REQUEST_COMPLETED: 'ACTION_COMPLETED',
  REQUEST_COMPLETED_DEACTIVATE: 'ACTION_COMPLETED_DEACTIVATED',
  REQUEST_COMPLETED_DISABLE: 'ACTION_COMPLETED_DISABLED',
};

interface Target extends ChangedAction {
  state: ActionState;
  upstream: boolean;
  route: string | null;
  action_type: string;
  description: string;
  created_by: string;
  attempt_count: number;
  /** Its case has lost its personal data, and must gain no more. */
  purged: boolean;
  /** The outcomes recorded so far, each with its situation. */
  heard: string[];
}

interface Applied extends Feedback {
  action: Target;
  state: ActionState;
}

/**
 * Applies handlers' feedback in order. For each item, gives the reason that it was refused, if it was.
 * Feedback heard before, or about a step already passed, is accepted and changes nothing.
 */
export async function applyFeedback(
  context: Context,
  tx: Transaction,
  items: readonly Feedback[],
  { tellCaseService }: { tellCaseService: boolean },
): Promise<(string | undefined)[]> {
  const targets = await lockTargets(tx, items);
  const applied: Applied[] = [];
  const moved = new Set<string>();

  const refusals = items.map((item) => {
    const action = targets.get(item.actionId);
    if (!action) return `Docket has no action ${item.actionId}. The feedback may be meant for another sender`;
    const state = nextState(action.state, item.outcome);
    if (!state) return isEcho(action.state, item.outcome) ? undefined : `${item.outcome} cannot follow ${action.state}`;
    if (state === 'SUBMITTED' && action.route === 'DIRECT') {
      return 'Docket sends this action itself, and would send it twice. Retry its letter or e-mail instead';
    }
    const situation = action.purged ? '' : item.situation;
    const heard = `${item.outcome} ${situation}`;
    if (state === action.state && action.heard.includes(heard)) return undefined;
    if (state !== action.state) moved.add(action.id);
    action.state = state;
    action.heard.push(heard);
    applied.push({ ...item, situation, action, state });
    return undefined;
  });

  await save(context, tx, applied, moved);
  if (tellCaseService) await queueCaseEvents(tx, applied);
  return refusals;
}

async function lockTargets(tx: Transaction, items: readonly Feedback[]): Promise<Map<string, Target>> {
  const rows = await tx.rows<Target>(
    `select ${CHANGED}, state, upstream, route, action_type, t.description, created_by, attempt_count,
            exists(select from docket.cases where id = a.case_id and purged_at is not null) as purged,
            array(select event || ' ' || situation from docket.action_events where action_id = a.id) as heard
     from docket.actions a join docket.action_types t on t.name = a.action_type
     where a.id = any($1) order by a.id for no key update of a`,
    [items.map(({ actionId }) => actionId)],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

/** A handler's failure puts the action back in the queue after a wait, until its attempts run out. */
async function save({ settings }: Context, tx: Transaction, applied: Applied[], moved: Set<string>): Promise<void> {
  if (applied.length === 0) return;
  const latest = [...new Map(applied.map((item) => [item.actionId, item])).values()];
  const changes = latest.map(({ action: { id, attempt_count }, state, situation }) => {
    const failed = state.endsWith('SUBMITTED');
    const exhausted = failed && attempt_count >= settings.plans.maxAttempts;
    const wait = failed && !exhausted ? backOffSeconds(attempt_count) : null;
    const message = exhausted ? `The handler reported a failure ${attempt_count} times` : null;
    return { id, state, situation, moved: moved.has(id), wait, problem: exhausted ? 'FAILED' : null, message };
  });
  await tx.run(
    `update docket.actions a
     set state = c.state, situation = c.situation, updated_at = now(), lease = null,
         due_at = case when c.moved then now() + make_interval(secs => c.wait) else a.due_at end,
         problem = case when c.moved then c.problem else a.problem end,
         problem_message = case when c.moved then c.message else a.problem_message end
     from json_to_recordset($1) c(id uuid, state text, situation text, moved bool, wait int, problem text, message text)
     where a.id = c.id`,
    [JSON.stringify(changes)],
  );
  await tx.run(
    `insert into docket.action_events (action_id, event, state, situation)
     select * from json_to_recordset($1) e("actionId" uuid, outcome text, state text, situation text)`,
    [JSON.stringify(applied, ['actionId', 'outcome', 'state', 'situation'])],
  );
  await announceActions(
    tx,
    latest.map(({ action }) => action),
  );
}

async function queueCaseEvents(tx: Transaction, applied: Applied[]): Promise<void> {
  const events = applied.flatMap(({ action, outcome, situation }) => {
    const category = CASE_EVENT_CATEGORIES[outcome];
    if (!category || !action.upstream) return [];
    const description = situation ? `${action.description} (${situation})` : action.description;
    const event: CaseEvent = { category, subCategory: action.action_type, createdBy: action.created_by, description };
    return [{ case_id: action.case_id, event }];
  });
  if (events.length === 0) return;
  await tx.run(
    'insert into docket.case_events (case_id, event) select * from json_to_recordset($1) e(case_id uuid, event jsonb)',
    [JSON.stringify(events)],
  );
  await nudge(tx, JOBS.sync);
}
