import type { Transaction } from '../../../db/sql.js';
import type { ActionProblem, ActionState, ActionType } from '../../../entities/plans/actions.js';
import type { CaseStatus } from '../../../entities/plans/cases.js';
import type { ActionPlan } from '../../../entities/plans/plans.js';
import { distinct, groupBy } from '../../../support/collections.js';
import { describeError, isRepeatable } from '../../../support/errors.js';
import { byHalves } from '../../../support/halving.js';
import type { ActionRequest } from '../../printing/instruction.js';
import { announceActions, moveActions, type ChangedAction } from '../actions/moves.js';
import { nextState } from '../actions/state-machine.js';
import type { Context } from '../context.js';
import { channelFor, publishInstructions, type Channel } from './channels.js';
import type { ActionFacts, PlanFacts } from './decorators.js';

const CANCEL_REASON = 'Action cancelled by Response Management';

/** An action that is locked, along with its case. */
export interface DueAction extends ChangedAction {
  action_type: string;
  priority: number;
  state: ActionState;
  case_status: CaseStatus;
  /** Where its row is, which the lock keeps true. */
  ctid: string;
}

export const DUE_COLUMNS =
  'a.ctid, a.id, a.case_id, a.plan_id, a.rule_id, a.action_type, a.priority, a.state, c.status as case_status';

export interface Cleared<Row> extends ActionFacts {
  row: Row;
  type: ActionType;
  plan: PlanFacts;
}

export interface Parcel {
  action: Cleared<DueAction>;
  requests: ActionRequest[];
}

/** The last steps of distribution, which every action takes whatever kind of case it has. All are in one transaction. */
export class HandOver {
  constructor(
    private readonly context: Context,
    private readonly tx: Transaction,
  ) {}

  /** Deals with the actions that must not be sent now, and returns the rest. */
  async clear<Row extends DueAction>(rows: Row[]): Promise<Cleared<Row>[]> {
    if (rows.length === 0) return [];
    const [plans, types] = [await this.holdPlans(rows), await this.readTypes(rows)];
    const verdicts = groupBy(rows, ({ state, case_status, plan_id }) => {
      const { status } = plans.get(plan_id)!;
      if (state === 'CANCEL_SUBMITTED') return 'cancel';
      if (case_status !== 'OPEN' || status === 'CLOSING' || status === 'CLOSED') return 'abort';
      return status === 'PAUSED' ? 'park' : 'send';
    });
    await moveActions(this.tx, idsOf(verdicts.get('abort')), 'REQUEST_CANCELLED', 'Its case or plan has ended');
    await this.park(idsOf(verdicts.get('park')));
    await this.sendCancels(verdicts.get('cancel') ?? [], types);

    const cleared: Cleared<Row>[][] = [];
    for (const [name, group] of groupBy(verdicts.get('send') ?? [], (row) => row.action_type)) {
      const type = types.get(name)!;
      const { obstacle } = channelFor(this.context, type);
      const describe = (row: Row): Cleared<Row> => {
        const { id, plan_id: planId, case_id: caseId, priority } = row;
        return { id, planId, caseId, priority, row, type, plan: plans.get(planId)! };
      };
      if (obstacle) await this.setAside(group, 'HELD', obstacle);
      else cleared.push(group.map(describe));
    }
    return cleared.flat();
  }

  async send(parcels: Parcel[]): Promise<void> {
    const unaddressed = parcels.filter(({ requests }) => requests.length === 0).map(({ action }) => action.row);
    await this.setAside(unaddressed, 'HELD', 'No respondent with a usable account is enrolled on the survey');

    const addressed = parcels.filter(({ requests }) => requests.length > 0);
    for (const group of groupBy(addressed, ({ action }) => action.type.name).values()) {
      const { type } = group[0]!.action;
      const channel = channelFor(this.context, type);
      const rows = (await this.store(channel, group)).map(({ action }) => action.row);
      const state = nextState('SUBMITTED', type.responseRequired ? 'REQUEST_DISTRIBUTED' : 'REQUEST_COMPLETED');
      await this.tx.run(
        `update docket.actions
         set state = $2, route = $3, situation = null, distributed_at = now(), updated_at = now(), due_at = null,
             attempt_count = attempt_count + (lease is null)::int, lease = null
         where ctid = any($1)`,
        [rows.map(({ ctid }) => ctid), state, channel.route],
      );
      await announceActions(this.tx, rows);
    }
  }

  private async setAside(rows: DueAction[], problem: ActionProblem, message: string): Promise<void> {
    if (rows.length === 0) return;
    await this.tx.run(
      `update docket.actions set problem = $2, problem_message = $3, due_at = null, lease = null, updated_at = now()
       where id = any($1)`,
      [idsOf(rows), problem, message],
    );
    await announceActions(this.tx, rows);
  }

  /** Returns the parcels stored. One that cannot be fails alone. */
  private async store(channel: Channel, parcels: Parcel[]): Promise<Parcel[]> {
    const culprits = await byHalves(parcels, (part) => this.storeAllOrNone(channel, part), isRepeatable);
    for (const { item, error } of culprits) {
      await this.setAside([item.action.row], 'FAILED', `It could not be stored: ${describeError(error)}`);
    }
    return parcels.filter((parcel) => !culprits.some(({ item }) => item === parcel));
  }

  private async storeAllOrNone(channel: Channel, parcels: Parcel[]): Promise<void> {
    const { tx } = this;
    const requests = parcels.flatMap((parcel) => parcel.requests);
    await tx.run('savepoint parcels');
    try {
      await channel.send(tx, requests);
      await tx.run('release parcels');
    } catch (error) {
      if (isRepeatable(error)) await tx.run('rollback to parcels; release parcels');
      throw error;
    }
  }

  private async sendCancels(rows: DueAction[], types: Map<string, ActionType>): Promise<void> {
    for (const [handler, group] of groupBy(rows, (row) => types.get(row.action_type)!.handler)) {
      const cancel = { kind: 'cancel', responseRequired: true, reason: CANCEL_REASON } as const;
      await publishInstructions(
        this.context,
        this.tx,
        handler,
        group.map(({ id }) => ({ ...cancel, actionId: id })),
      );
      await moveActions(this.tx, idsOf(group), 'CANCELLATION_DISTRIBUTED');
    }
  }

  /** Takes actions out of the queue until their plan resumes, so that a paused plan costs each poll nothing. */
  private async park(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await this.tx.run(
      `update docket.actions set due_at = null, attempt_count = attempt_count - (lease is not null)::int, lease = null
       where id = any($1)`,
      [ids],
    );
  }

  /** The lock makes a pause or a close wait for this batch, so that nothing is sent after either has returned. */
  private async holdPlans(rows: DueAction[]): Promise<Map<string, ActionPlan>> {
    const plans = await this.tx.prepared<ActionPlan>(
      `select id, status, survey_ref as "surveyRef", survey_name as "surveyName", exercise_ref as "exerciseRef",
              return_by as "returnBy"
       from docket.action_plans where id = any($1) for key share`,
      [distinct(rows.map((row) => row.plan_id))],
    );
    return new Map(plans.map((plan) => [plan.id, plan]));
  }

  /** Likewise, an edit that releases a type's held actions waits for any batch that is about to hold more. */
  private async readTypes(rows: DueAction[]): Promise<Map<string, ActionType>> {
    const types = await this.tx.prepared<ActionType>(
      `select name, handler, placeholders, response_required as "responseRequired",
              renews_access_code as "renewsAccessCode", notify_template_id as "notifyTemplateId"
       from docket.action_types where name = any($1) for share`,
      [distinct(rows.map((row) => row.action_type))],
    );
    return new Map(types.map((type) => [type.name, type]));
  }
}

const idsOf = (rows: DueAction[] = []): string[] => rows.map(({ id }) => id);
