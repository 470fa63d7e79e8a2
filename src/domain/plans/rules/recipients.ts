import { z } from 'zod';
import type { Database } from '../../../db/database.js';
import { readPage, type Page, type PageRequest } from '../../../db/paging.js';
import { CaseEntity, type Case } from '../../../entities/plans/cases.js';
import type { ActionPlan } from '../../../entities/plans/plans.js';
import { HAS_FILED } from '../cases/answers.js';
import { inExerciseSql, uncontactedSql, type Audience } from './audience.js';
import { refuseMisfits } from './misfits.js';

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
  const from = `from docket.cases c where ${conditions.join(' and ')}`;
  const recipients = await readPage<Case, string>(page, {
    key: z.guid(),
    keyOf: (row) => row.id,
    read: async (after, limit) => {
      const rows = await db.rows<{ id: string }>(
        `select c.id ${from} and ($${values.length + 1}::uuid is null or c.id > $${values.length + 1}) order by c.id limit ${limit}`,
        [...values, after],
      );
      return db.entities.find(CaseEntity, { id: rows.map(({ id }) => id) }, { orderBy: { id: 'asc' } });
    },
    count: async () => (await db.one<{ count: number }>(`select count(*) ${from}`, values)).count,
  });
  // Finding so few took a walk through the whole plan, which counting them would repeat.
  const isWhole = !page.after && !recipients.hasNextPage;
  return isWhole ? { ...recipients, count: () => Promise.resolve(recipients.nodes.length) } : recipients;
}
