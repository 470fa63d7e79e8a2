import { announce, nudge } from '../../../db/change-feed.js';
import { Follower } from '../../../db/follower.js';
import { loadEntity, loadMany } from '../../../db/loaders.js';
import type { Transaction } from '../../../db/sql.js';
import { ActionRuleEntity, type ActionRule, type RuleStatus } from '../../../entities/plans/rules.js';
import { Refusal, type Problem } from '../../../support/errors.js';
import { holdOpenPlan, type ActionPlans } from '../action-plans.js';
import type { ActionTypes } from '../action-types.js';
import { SOURCE } from '../actions/listing.js';
import { JOBS, TOPICS, type Context } from '../context.js';
import { found, parseInput, problem } from '../input.js';
import { insertRow, updateRow, withoutBlanks } from '../rows.js';
import { GRACE } from './audience.js';
import { startFiring } from './firing.js';
import { filterMisfits } from './misfits.js';
import { filterList, newRule, ruleChanges, type RuleInput } from './rule-input.js';

const TABLE = 'docket.action_rules';
const MAX_RULES_PER_PLAN = 100;

const wrongState = (status: RuleStatus, verb: string): Refusal =>
  Refusal.because('WRONG_STATE', `A ${status} rule cannot be ${verb}`, ['id']);

export class Rules {
  readonly find: (id: string) => Promise<ActionRule | null>;
  /** In the order that they fire. */
  readonly ofPlan: (planId: string) => Promise<ActionRule[]>;
  readonly changes: Follower<ActionRule>;

  constructor(
    private readonly context: Context,
    private readonly plans: ActionPlans,
    private readonly types: ActionTypes,
  ) {
    const { db } = context;
    this.find = loadEntity(db, ActionRuleEntity);
    this.ofPlan = loadMany({
      read: (planId) => db.entities.find(ActionRuleEntity, { planId }, { orderBy: { triggerAt: 'asc', name: 'asc' } }),
      keyOf: (rule) => rule.planId,
    });
    this.changes = new Follower(context.changes, TOPICS.rule, this.find);
  }

  /** The earliest hundred. */
  withStatus(status: RuleStatus[]): Promise<ActionRule[]> {
    return this.context.db.entities.find(ActionRuleEntity, { status }, { orderBy: { triggerAt: 'asc' }, limit: 100 });
  }

  async create(planId: string, input: RuleInput): Promise<ActionRule | null> {
    const plan = found(await this.plans.find(planId), 'plan', 'actionPlanId');
    const rule = parseInput(newRule, withoutBlanks(input), await this.misfits(plan.id, input));
    if ((await this.ofPlan(plan.id)).length >= MAX_RULES_PER_PLAN) {
      throw Refusal.because('TOO_LARGE', `A plan has at most ${MAX_RULES_PER_PLAN} rules`, ['actionPlanId']);
    }
    const id = await this.context.db.transaction(async (tx) => {
      await holdOpenPlan(tx, plan.id);
      const row = await insertRow<ActionRule>(tx, TABLE, {
        ...rule,
        planId,
        description: rule.description ?? rule.name,
      });
      await schedule(tx, row!.id);
      await announceRule(tx, { id: row!.id, planId: plan.id });
      return row!.id;
    });
    return this.find(id);
  }

  /** A new time schedules the rule afresh. Cases that it has already reached are never reached again. */
  async update(id: string, input: RuleInput): Promise<ActionRule | null> {
    const rule = found(await this.find(id), 'rule', 'id');
    const changes = parseInput(ruleChanges, input, await this.misfits(rule.planId, input));
    return this.change(rule, async (tx, status) => {
      await holdOpenPlan(tx, rule.planId, 'id');
      if (status === 'FIRING') throw wrongState(status, 'changed');
      if (changes.actionType && changes.actionType !== rule.actionType) await refuseIfUsed(tx, id, 'change its type');
      await updateRow(tx, TABLE, { id }, changes);
      if (changes.triggerAt && changes.triggerAt.getTime() !== rule.triggerAt.getTime()) await schedule(tx, id);
    });
  }

  async delete(id: string): Promise<void> {
    await this.change(found(await this.find(id), 'rule', 'id'), async (tx) => {
      await refuseIfUsed(tx, id, 'be deleted');
      await tx.run(`delete from ${TABLE} where id = $1`, [id]);
    });
  }

  /** Fires a rule now, whatever its time. */
  async fire(id: string, firedBy: string): Promise<ActionRule | null> {
    const rule = found(await this.find(id), 'rule', 'id');
    return this.change(rule, async (tx, status) => {
      if (status === 'FIRING' || status === 'FIRED') throw wrongState(status, 'fired');
      const planStatus = await holdOpenPlan(tx, rule.planId, 'id');
      if (planStatus === 'PAUSED') throw Refusal.because('WRONG_STATE', 'The plan is paused', ['id']);
      await startFiring(tx, [id], 'now()', firedBy);
      await nudge(tx, JOBS.execution);
    });
  }

  async skip(id: string): Promise<ActionRule | null> {
    return this.change(found(await this.find(id), 'rule', 'id'), async (tx, status) => {
      if (status === 'FIRING' || status === 'FIRED') throw wrongState(status, 'skipped');
      await updateRow(tx, TABLE, { id }, { status: 'SKIPPED' });
    });
  }

  private async change(
    rule: ActionRule,
    work: (tx: Transaction, status: RuleStatus) => Promise<void>,
  ): Promise<ActionRule | null> {
    await this.context.db.transaction(async (tx) => {
      const locked = await tx.row<ActionRule>(`select status from ${TABLE} where id = $1 for update`, [rule.id]);
      await work(tx, found(locked, 'rule', 'id').status);
      await announceRule(tx, rule);
    });
    return this.find(rule.id);
  }

  private async misfits(planId: string, { actionType, filters }: RuleInput): Promise<Problem[]> {
    const problems = await filterMisfits(this.context.db, {
      planId,
      filters: filterList.safeParse(filters).data ?? [],
    });
    if (!actionType || (await this.types.find(actionType.trim()))) return problems;
    return [problem('NOT_FOUND', 'There is no such action type', 'input', 'actionType'), ...problems];
  }
}

async function schedule(tx: Transaction, id: string): Promise<void> {
  await tx.run(
    `update ${TABLE} set error = null,
       status = case when trigger_at <= now() - ${GRACE} then 'MISSED' else 'SCHEDULED' end
     where id = $1`,
    [id],
  );
  await nudge(tx, JOBS.execution);
}

async function refuseIfUsed(tx: Transaction, id: string, verb: string): Promise<void> {
  if (await tx.row(`select from docket.actions where ${SOURCE} = $1 order by ${SOURCE} limit 1`, [id])) {
    throw Refusal.because('IN_USE', `This rule has made actions, so it cannot ${verb}`, ['id']);
  }
}

async function announceRule(tx: Transaction, { id, planId }: Pick<ActionRule, 'id' | 'planId'>): Promise<void> {
  await announce(tx, TOPICS.rule, [id]);
  await announce(tx, TOPICS.plan, [planId]);
}
