import { announce } from '../../../db/change-feed.js';
import { inBatches } from '../../../db/in-batches.js';
import type { Transaction } from '../../../db/sql.js';
import { END_REASONS, type EndReason } from '../../../entities/plans/cases.js';
import { distinct } from '../../../support/collections.js';
import { stopActions, type StoppedAction } from '../actions/stopping.js';
import { TOPICS, type Context } from '../context.js';
import { publishInstructions } from '../distribution/channels.js';

export const END_WORDING: Record<EndReason, string> = {
  MARKED_COMPLETE: 'The case was marked complete',
  REPORT_FILED: 'The company filed its report',
  RECORD_SUBMITTED: 'The saved form was submitted',
  COMPLETED_UPSTREAM: 'The case service has the case as complete',
  MARKED_CLOSED: 'The case was closed',
  CLOSED_UPSTREAM: 'The case service closed the case',
  PLAN_CLOSED: 'The plan was closed',
  EXERCISE_ENDED: 'The exercise ended',
  ERASED: "The contact's details were erased",
};

const CLOSING_BATCH = 1000;

interface EndedCase {
  id: string;
  plan_id: string;
  case_ref: string | null;
  sample_unit_type: string | null;
}

/** Which cases: a condition on `docket.cases c`. */
export interface Selection {
  where: string;
  values: unknown[];
  limit?: number;
}

export const withIds = (ids: readonly string[]): Selection => ({ where: 'c.id = any($1)', values: [ids] });

/**
 * The one way that a case ends. Distribution holds a share lock on a case while it hands an action over, so once the
 * case is locked here, each of its letters and e-mails is either in view, to be withdrawn, or will never be made.
 */
export async function endCases(
  context: Context,
  tx: Transaction,
  { where, values, limit }: Selection,
  reason: EndReason,
): Promise<string[]> {
  const ended = await tx.rows<EndedCase>(
    `update docket.cases set status = '${END_REASONS[reason]}', end_reason = '${reason}', ended_at = now()
     where id = any(array(
       select c.id from docket.cases c where c.status = 'OPEN' and ${where}
       order by c.id limit ${limit ?? 'all'} for no key update))
     returning id, plan_id, case_ref, sample_unit_type`,
    values,
  );
  const ids = ended.map(({ id }) => id);
  if (ids.length === 0) return ids;
  const { actions } = await stopActions(context, tx, ids, END_WORDING[reason]);
  await callOffVisits(context, tx, ended, actions);
  await announce(tx, TOPICS.case, ids);
  await announce(tx, TOPICS.plan, distinct(ended.map(({ plan_id }) => plan_id)));
  return ids;
}

export async function endCasesInBatches(
  context: Context,
  selection: Selection,
  reason: EndReason,
  signal?: AbortSignal,
): Promise<void> {
  const step = async (limit: number): Promise<number> =>
    (await context.db.transaction((tx) => endCases(context, tx, { ...selection, limit }, reason))).length;
  await inBatches(step, signal, CLOSING_BATCH);
}

/** A visit is still to come long after its action has completed, so the field service is told whatever the state. */
async function callOffVisits(
  context: Context,
  tx: Transaction,
  ended: EndedCase[],
  actions: StoppedAction[],
): Promise<void> {
  if (!context.settings.amqpUrl) return;
  const cases = new Map(ended.map((row) => [row.id, row]));
  const cancels = actions.flatMap(({ id: actionId, case_id: caseId, handler, can_cancel, route }) => {
    const { case_ref, sample_unit_type } = cases.get(caseId)!;
    if (handler !== 'FIELD' || !can_cancel || (route !== 'AMQP' && sample_unit_type !== 'H')) return [];
    const cancel = { actionId, responseRequired: true, reason: 'Case closed', caseId, caseRef: case_ref ?? undefined };
    return { kind: 'cancel' as const, ...cancel };
  });
  await publishInstructions(context, tx, 'FIELD', cancels);
}
