import { z } from 'zod';
import { announce, nudge } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadEntity, loadMany } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import {
  ActionPlanEntity,
  PlanJobEntity,
  type ActionPlan,
  type PlanJob,
  type PlanStatus,
} from '../../entities/plans/plans.js';
import { Refusal, sqlStateOf } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import { isStorable } from '../../support/text.js';
import { endFiledInPlan } from './cases/answers.js';
import { JOBS, TOPICS, type Context } from './context.js';
import { asKey, clearable, fileNamePart, found, parseInput, problem, requiredText, text } from './input.js';
import { insertRow, pageById, updateRow, withoutBlanks } from './rows.js';

const TABLE = 'docket.action_plans';
const UNIQUE_VIOLATION = '23505';

const selectors = z
  .array(z.object({ name: requiredText(100), value: text(250) }))
  .max(20, 'Give at most 20 selectors')
  .transform((pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value])));
const day = z.iso.date('Enter a date').nullable();

const planChanges = z
  .object({
    name: requiredText(100),
    description: text(250),
    selectors,
    surveyRef: clearable(fileNamePart),
    exerciseRef: clearable(fileNamePart),
    surveyName: clearable(text(250)),
    returnBy: day,
    periodStart: day,
    periodEnd: day,
    completesOnRecordSubmit: z.boolean('Choose true or false'),
    lastRunAt: z.date().nullable(),
  })
  .partial();
const newPlan = planChanges.extend({ id: z.guid('Enter a UUID').optional(), name: requiredText(100) });

interface Period {
  periodStart?: string | null;
  periodEnd?: string | null;
}

export interface PlanFilter {
  status?: PlanStatus | null;
  selectors?: object[] | null;
}

function checkPeriod({ periodStart, periodEnd }: Period): void {
  const refuse = (message: string, field: string): never => {
    throw new Refusal([problem('INVALID', message, 'input', field)]);
  };
  if (periodStart && !periodEnd) refuse('Enter the end of the period too', 'periodEnd');
  if (periodEnd && !periodStart) refuse('Enter the start of the period too', 'periodStart');
  if (periodStart && periodEnd && periodEnd < periodStart) refuse('The period ends before it starts', 'periodEnd');
}

const nameTaken = (): Refusal => Refusal.because('TAKEN', 'Another plan has this name', ['input', 'name']);

/** Stops the plan from being paused, resumed or closed until the transaction ends, and refuses if it is closed. */
export async function holdOpenPlan(tx: Transaction, id: string, field = 'actionPlanId'): Promise<PlanStatus> {
  const plan = isUuid(id)
    ? await tx.row<ActionPlan>(`select status from ${TABLE} where id = $1 for key share`, [id])
    : null;
  const { status } = found(plan, 'plan', field);
  if (status === 'CLOSING' || status === 'CLOSED') throw Refusal.because('WRONG_STATE', 'The plan is closed', [field]);
  return status;
}

export class ActionPlans {
  readonly find: (id: string) => Promise<ActionPlan | null>;
  readonly findJob: (id: string) => Promise<PlanJob | null>;
  readonly attributesOf: (planId: string) => Promise<{ key: string; name: string }[]>;
  readonly changes: Follower<ActionPlan>;

  constructor(private readonly context: Context) {
    const { db } = context;
    this.find = loadEntity(db, ActionPlanEntity);
    this.findJob = loadEntity(db, PlanJobEntity);
    this.attributesOf = loadMany<{ plan_id: string; key: string; name: string }>({
      read: (ids) => db.rows('select * from docket.plan_attributes where plan_id = any($1) order by key', [ids]),
      keyOf: (attribute) => attribute.plan_id,
      accepts: isUuid,
    });
    this.changes = new Follower(context.changes, TOPICS.plan, this.find);
  }

  async named(name: string): Promise<ActionPlan | null> {
    return isStorable(name) ? this.context.db.entities.findOne(ActionPlanEntity, { name: name.trim() }) : null;
  }

  async list(page: PageRequest, filter: PlanFilter): Promise<Page<ActionPlan>> {
    const { db } = this.context;
    const wanted = filter.selectors && parseInput(selectors, filter.selectors, [], 'selectors');
    const matches = wanted && (await db.rows<ActionPlan>(`select id from ${TABLE} where selectors @> $1`, [wanted]));
    const where = { status: filter.status, id: matches?.map(({ id }) => id) };
    return pageEntities(db, ActionPlanEntity, page, { where, by: 'number' });
  }

  jobs(planId: string, page: PageRequest): Promise<Page<PlanJob>> {
    return pageById(this.context.db, PlanJobEntity, page, { where: { planId: asKey(planId) }, order: 'desc' });
  }

  async create(createdBy: string, input: object): Promise<ActionPlan | null> {
    const plan = parseInput(newPlan, withoutBlanks(input));
    checkPeriod(plan);
    if (plan.id && (await this.find(plan.id)))
      throw Refusal.because('TAKEN', 'Another plan has this id', ['input', 'id']);
    const id = await this.context.db.transaction(async (tx) => {
      const row = await insertRow<ActionPlan>(tx, TABLE, {
        ...plan,
        description: plan.description ?? plan.name,
        createdBy,
      });
      if (!row) throw nameTaken();
      await announce(tx, TOPICS.plan, [row.id]);
      return row.id;
    });
    return this.find(id);
  }

  async update(id: string, input: object): Promise<ActionPlan | null> {
    const changes = parseInput(planChanges, input);
    const updated = await this.change(id, async (tx, plan) => {
      const { periodStart = plan.periodStart, periodEnd = plan.periodEnd } = changes;
      checkPeriod({ periodStart, periodEnd });
      await updateRow(tx, TABLE, { id }, changes).catch((error: unknown) => {
        throw sqlStateOf(error) === UNIQUE_VIOLATION ? nameTaken() : error;
      });
    });
    if (changes.periodStart ?? changes.periodEnd) await endFiledInPlan(this.context, id);
    return updated;
  }

  pause(id: string): Promise<ActionPlan | null> {
    return this.change(id, async (tx) => {
      await holdOpenPlan(tx, id, 'id');
      await updateRow(tx, TABLE, { id }, { status: 'PAUSED' });
    });
  }

  resume(id: string): Promise<ActionPlan | null> {
    return this.change(id, async (tx) => {
      await holdOpenPlan(tx, id, 'id');
      await updateRow(tx, TABLE, { id }, { status: 'ACTIVE' });
      await tx.run(
        `update docket.actions set due_at = now()
         where plan_id = $1 and state = 'SUBMITTED' and due_at is null and problem is null`,
        [id],
      );
      await nudge(tx, JOBS.execution, JOBS.distribution, JOBS.upstream);
    });
  }

  /** Nothing more is sent from this moment. Plan execution then closes the cases, in batches. */
  close(id: string): Promise<ActionPlan | null> {
    return this.change(id, async (tx) => {
      await tx.run(`update ${TABLE} set status = 'CLOSING' where id = $1 and status <> 'CLOSED'`, [id]);
      await nudge(tx, JOBS.execution);
    });
  }

  /** The lock waits for every distribution and import that has seen the plan's present status. */
  private async change(id: string, work: (tx: Transaction, plan: Period) => Promise<void>): Promise<ActionPlan | null> {
    const plan = found(await this.find(id), 'plan', 'id');
    await this.context.db.transaction(async (tx) => {
      const period = await tx.one<Period>(
        `select period_start as "periodStart", period_end as "periodEnd" from ${TABLE} where id = $1 for update`,
        [id],
      );
      await work(tx, period);
      await announce(tx, TOPICS.plan, [plan.id]);
    });
    return this.find(id);
  }
}
