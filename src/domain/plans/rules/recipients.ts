import { z } from 'zod';
import type { Database } from '../../../db/database.js';
import { readPage, type Page, type PageRequest } from '../../../db/paging.js';
import { CaseEntity, type Case } from '../../../entities/plans/cases.js';
import type { ActionPlan } from '../../../entities/plans/plans.js';
import { HAS_FILED } from '../cases/answers.js';
import { inExerciseSql, uncontactedSql, type Audience } from './audience.js';
import { refuseMisfits } from './misfits.js';

const LONGEST_WALK = 5000;

/** The cases that a rule would contact if it fired at its time, or now if that has passed, as things stand. */
export async function previewRecipients(
  db: Database,
  plan: ActionPlan,
  { triggerAt, ...rule }: Pick<Audience, 'id' | 'filters'> & { triggerAt?: Date },
  page: PageRequest,
): Promise<Page<Case>> {
  await refuseMisfits(db, { ...rule, planId: plan.id });
  const values: unknown[] = [triggerAt];
  const conditions = [uncontactedSql({ ...rule, planId: plan.id }, values), inExerciseSql('greatest(now(), $1)')];
  if (plan.periodStart) conditions.push(`not ${HAS_FILED}`);
  const matches = new Matches(db, plan.id, conditions.join(' and '), values);
  return readPage<Case, string>(page, {
    key: z.guid(),
    keyOf: (row) => row.id,
    read: async (after, limit) => {
      const ids = await (after ? matches.after(after, limit) : matches.first(limit));
      return db.entities.find(CaseEntity, { id: ids }, { orderBy: { id: 'asc' } });
    },
    count: () => matches.count(),
  });
}

/** The ids of a plan's cases that meet a condition on `c`, which no index serves. */
class Matches {
  private total?: number;

  constructor(
    private readonly db: Database,
    private readonly planId: string,
    private readonly condition: string,
    private readonly values: unknown[],
  ) {}

  /** A walk in order stops early where many match. Where few do, a scan is quicker: it is parallel, and counts them too. */
  async first(limit: number): Promise<string[]> {
    const earliest = `(select * from docket.cases where plan_id = $${this.values.length + 1} and status = 'OPEN'
                       order by id limit ${LONGEST_WALK})`;
    const walked = await this.walk(earliest, this.planId, limit);
    if (walked.length === limit) return walked;
    const { ids, total } = await this.db.one<{ ids: string[]; total: number }>(
      `with matches as materialized (select c.id from docket.cases c where ${this.condition})
       select array(select id from matches order by id limit ${limit}) as ids, (select count(*) from matches) as total`,
      this.values,
    );
    this.total = total;
    return ids;
  }

  after(id: string, limit: number): Promise<string[]> {
    return this.walk(`(select * from docket.cases where id > $${this.values.length + 1})`, id, limit);
  }

  async count(): Promise<number> {
    const counting = `select count(*) from docket.cases c where ${this.condition}`;
    return this.total ?? (await this.db.one<{ count: number }>(counting, this.values)).count;
  }

  private async walk(cases: string, value: string, limit: number): Promise<string[]> {
    const text = `select c.id from ${cases} c where ${this.condition} order by c.id limit ${limit}`;
    return (await this.db.rows<{ id: string }>(text, [...this.values, value])).map(({ id }) => id);
  }
}
