import type { Transaction } from '../../../db/sql.js';
import type { ActionState, Handler } from '../../../entities/plans/actions.js';
import type { Context } from '../context.js';
import { moveActions } from './moves.js';

export interface StoppedAction {
  id: string;
  case_id: string;
  state: ActionState;
  route: 'DIRECT' | 'AMQP' | null;
  handler: Handler;
  can_cancel: boolean;
}

/**
 * Stops all that can still be stopped for these cases, which the caller has locked: waiting actions are aborted,
 * letters and e-mails that Docket still holds are withdrawn, and handlers behind the broker are asked to cancel.
 */
export async function stopActions(
  context: Context,
  tx: Transaction,
  caseIds: readonly string[],
  why: string,
): Promise<{ actions: StoppedAction[]; changedIds: string[] }> {
  const actions = await tx.rows<StoppedAction>(
    `select a.id, a.case_id, a.state, a.route, t.handler, t.can_cancel
     from docket.actions a join docket.action_types t on t.name = a.action_type
     where a.case_id = any($1) order by a.id for no key update of a`,
    [caseIds],
  );
  const idsOf = (matches: (action: StoppedAction) => boolean): string[] => actions.filter(matches).map(({ id }) => id);

  const unsent = await withdraw(
    context,
    tx,
    idsOf(({ route, state }) => route === 'DIRECT' && state !== 'CANCELLED'),
    why,
  );
  const cancellable = idsOf(
    ({ state, route, can_cancel }) => state === 'SUBMITTED' || (route === 'AMQP' && can_cancel),
  );
  const withdrawn = await moveActions(tx, unsent, 'REQUEST_WITHDRAWN', why);
  const cancelled = await moveActions(tx, cancellable, 'REQUEST_CANCELLED', why);
  return { actions, changedIds: [...withdrawn, ...cancelled] };
}

/** Returns the actions of which nothing at all has gone out. */
async function withdraw(context: Context, tx: Transaction, actionIds: string[], why: string): Promise<string[]> {
  if (actionIds.length === 0) return [];
  const unsent: string[][] = [];
  for (const handler of Object.values(context.ownHandlers)) unsent.push(await handler.withdraw(tx, actionIds, why));
  return unsent.flat();
}
