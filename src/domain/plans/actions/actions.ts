import { z } from 'zod';
import { Follower } from '../../../db/follower.js';
import { onlyOnce } from '../../../db/idempotency.js';
import { loadEntity, loadMany } from '../../../db/loaders.js';
import type { Page, PageRequest } from '../../../db/paging.js';
import { ActionEntity, type Action, type ActionState } from '../../../entities/plans/actions.js';
import type { CaseStatus } from '../../../entities/plans/cases.js';
import { Refusal } from '../../../support/errors.js';
import { isUuid } from '../../../support/ids.js';
import type { Actor } from '../../access/actor.js';
import { FEEDBACK_OUTCOMES } from '../../printing/feedback.js';
import { holdOpenPlan } from '../action-plans.js';
import type { ActionTypes } from '../action-types.js';
import { TOPICS, type Context } from '../context.js';
import { asKey, clearable, found, parseInput, priority, problem, requiredText, text } from '../input.js';
import { insertRow, updateRow } from '../rows.js';
import type { ActionFilter } from '../tallies.js';
import { applyFeedback } from './feedback.js';
import { listActions } from './listing.js';
import {
  announceActions,
  moveActions,
  nudgeDistribution,
  retryActions,
  type ChangedAction,
  type Retry,
} from './moves.js';
import { nextState } from './state-machine.js';
import { stopActions } from './stopping.js';

const TABLE = 'docket.actions';
const MAX_IDS = 1000;

const newAction = z.object({ actionType: requiredText(100), priority: priority.default(3) });
const actionChanges = z.object({ priority, situation: clearable(text(100)) }).partial();
const feedback = z.object({ outcome: z.enum(FEEDBACK_OUTCOMES), situation: text(100).default('') });
const idList = z.array(z.string()).max(MAX_IDS, `Give at most ${MAX_IDS} ids`);

export class Actions {
  readonly find: (id: string) => Promise<Action | null>;
  /** Newest first. */
  readonly ofCase: (caseId: string) => Promise<Action[]>;
  readonly changes: Follower<Action>;

  constructor(
    private readonly context: Context,
    private readonly types: ActionTypes,
  ) {
    const { db } = context;
    this.find = loadEntity(db, ActionEntity);
    this.ofCase = loadMany({
      read: (caseIds) => db.entities.find(ActionEntity, { caseId: caseIds }, { orderBy: { id: 'desc' } }),
      keyOf: (action) => action.caseId,
      accepts: isUuid,
    });
    this.changes = new Follower(context.changes, TOPICS.action, this.find);
  }

  list(page: PageRequest, filter: ActionFilter): Promise<Page<Action>> {
    return listActions(this.context.db, page, filter);
  }

  async create(actor: Actor, caseId: string, key: string, input: object): Promise<Action | null> {
    const action = parseInput(newAction, input);
    found(await this.types.find(action.actionType), 'action type', 'input', 'actionType');
    const request = { caller: actor.id, operation: 'actionCreate', key, input: [caseId, action] };
    const id = await this.context.db.transaction((tx) =>
      onlyOnce(tx, request, async () => {
        const row = await tx.row<{ planId: string; status: CaseStatus; upstream: boolean }>(
          `select plan_id as "planId", status, exercise_id is not null as upstream from docket.cases where id = $1 for share`,
          [asKey(caseId)],
        );
        const { planId, status, upstream } = found(row, 'case', 'caseId');
        if (status !== 'OPEN') throw Refusal.because('WRONG_STATE', `The case is ${status.toLowerCase()}`, ['caseId']);
        await holdOpenPlan(tx, planId, 'caseId');
        const made = await insertRow<ChangedAction>(tx, TABLE, {
          ...action,
          caseId,
          planId,
          upstream,
          createdBy: actor.name,
        });
        await announceActions(tx, [made!]);
        await nudgeDistribution(tx);
        return made!.id;
      }),
    );
    return this.find(id);
  }

  async update(id: string, input: object): Promise<Action | null> {
    const changes = parseInput(actionChanges, input);
    const action = found(await this.find(id), 'action', 'id');
    await this.context.db.transaction(async (tx) => {
      await updateRow(tx, TABLE, { id }, { ...changes, updatedAt: new Date() });
      await announceActions(tx, [{ id: action.id, case_id: action.caseId, plan_id: action.planId, rule_id: null }]);
    });
    return this.find(id);
  }

  async recordFeedback(id: string, input: object): Promise<Action | null> {
    const answer = parseInput(feedback, input);
    const actionId = found(await this.find(id), 'action', 'id').id;
    const [refusal] = await this.context.db.transaction((tx) =>
      applyFeedback(this.context, tx, [{ actionId, ...answer }], { tellCaseService: false }),
    );
    if (refusal) throw Refusal.because('WRONG_STATE', refusal, ['input', 'outcome']);
    return this.find(id);
  }

  /** Stops the case's actions and leaves it open. Returns those that changed. */
  async cancelForCase(caseId: string): Promise<Action[]> {
    const { changedIds } = await this.context.db.transaction(async (tx) => {
      const row = await tx.row('select from docket.cases where id = $1 for no key update', [asKey(caseId)]);
      found(row, 'case', 'caseId');
      return stopActions(this.context, tx, [caseId], 'Its actions were cancelled');
    });
    return this.findAll(changedIds);
  }

  /** All or nothing. */
  async rerun(ids: string[]): Promise<Action[]> {
    parseInput(idList, ids, [], 'ids');
    await this.context.db.transaction(async (tx) => {
      const rows = await tx.rows<{ id: string; state: ActionState; status: CaseStatus }>(
        `select a.id, a.state, c.status from docket.actions a join docket.cases c on c.id = a.case_id
         where a.id = any($1) order by a.id for share of c for no key update of a`,
        [ids.map(asKey)],
      );
      const byId = new Map(rows.map((row) => [row.id, row]));
      const problems = ids.flatMap((id, index) => {
        const row = byId.get(id.toLowerCase());
        const at = ['ids', String(index)];
        if (!row) return problem('NOT_FOUND', 'There is no such action', ...at);
        if (!nextState(row.state, 'REQUEST_RERUN'))
          return problem('WRONG_STATE', `A ${row.state} action cannot be rerun`, ...at);
        return row.status === 'OPEN' ? [] : problem('WRONG_STATE', `Its case is ${row.status.toLowerCase()}`, ...at);
      });
      Refusal.throwIfAny(problems);
      await moveActions(tx, ids, 'REQUEST_RERUN');
    });
    return this.findAll(ids);
  }

  retry({ ids, planId, problem }: Retry): Promise<number> {
    const keys = ids && parseInput(idList, ids, [], 'ids').filter(isUuid);
    return this.context.db.transaction((tx) => retryActions(tx, { ids: keys, planId: asKey(planId), problem }));
  }

  private async findAll(ids: string[]): Promise<Action[]> {
    return (await Promise.all(ids.map(this.find))).filter((action) => action !== null);
  }
}
