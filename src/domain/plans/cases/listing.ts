import { z } from 'zod';
import type { Database } from '../../../db/database.js';
import { readPage, type Page, type PageRequest } from '../../../db/paging.js';
import { CaseEntity, type Case, type CaseStatus } from '../../../entities/plans/cases.js';
import { isStorable } from '../../../support/text.js';
import { asKey } from '../input.js';
import { pageById } from '../rows.js';
import { countCases } from '../tallies.js';

export interface CaseListFilter {
  planId?: string | null;
  status?: CaseStatus | null;
  reference?: string | null;
}

/**
 * The tallies say which plans have cases of which status, and the page is the oldest of each group's oldest. The status
 * is given as a range: with an equality, Postgres may walk the primary key past every older plan's cases.
 */
const OLDEST_IDS = `
  select c.id
  from (select plan_id, status from docket.case_tallies
        where ($1::uuid is null or plan_id = $1) and ($2::text is null or status = $2) group by 1, 2 having sum(count) > 0) g,
  lateral (select id from docket.cases where plan_id = g.plan_id and status <= g.status
             and (status, id) > (g.status, coalesce($3::uuid, '00000000-0000-0000-0000-000000000000'))
           order by status, id limit $4) c
  order by c.id limit $4`;

/** By id. */
export function listCases(db: Database, page: PageRequest, filter: CaseListFilter): Promise<Page<Case>> {
  const { status } = filter;
  const planId = asKey(filter.planId);
  const reference = filter.reference?.trim();
  if (reference) {
    const where = { planId, status, reference: isStorable(reference) ? reference : '' };
    return pageById(db, CaseEntity, page, { where, order: 'asc' });
  }
  const count = (): Promise<number> => countCases(db, planId, status);
  if (!planId && !status) return pageById(db, CaseEntity, page, { where: {}, order: 'asc', count });
  return readPage<Case, string>(page, {
    key: z.guid(),
    keyOf: (row) => row.id,
    read: async (after, limit) => {
      const rows = await db.rows<{ id: string }>(OLDEST_IDS, [planId, status, after, limit]);
      return db.entities.find(CaseEntity, { id: rows.map(({ id }) => id) }, { orderBy: { id: 'asc' } });
    },
    count,
  });
}
