import { z } from 'zod';
import type { Database } from '../../../db/database.js';
import { readPage, type Page, type PageRequest } from '../../../db/paging.js';
import { ActionEntity, type Action } from '../../../entities/plans/actions.js';
import { isStorable } from '../../../support/text.js';
import { asKey } from '../input.js';
import { pageById } from '../rows.js';
import { MATCHES_FILTER, type ActionFilter } from '../tallies.js';

/** An action's rule or, if it was made by hand, its plan. One index on this serves lists by rule, plan and type. */
export const SOURCE = 'coalesce(rule_id, plan_id)';

/**
 * The tallies say which sources have any match, and the page is the newest of each one's newest. The source is given
 * as a range: with an equality, Postgres may walk the primary key past every newer rule's actions.
 */
const NEWEST_IDS = `
  select a.id
  from (select ${SOURCE} as source from docket.action_tallies where ${MATCHES_FILTER} group by 1 having sum(count) > 0) s,
  lateral (select id from docket.actions where ${MATCHES_FILTER} and ${SOURCE} >= s.source
             and (${SOURCE}, id) < (s.source, coalesce($6::uuid, 'ffffffff-ffff-ffff-ffff-ffffffffffff'))
           order by ${SOURCE} desc, id desc limit $7) a
  order by a.id desc limit $7`;

/** Newest first. */
export function listActions(db: Database, page: PageRequest, filter: ActionFilter): Promise<Page<Action>> {
  const { state, problem } = filter;
  const [planId, ruleId, caseId] = [filter.planId, filter.ruleId, filter.caseId].map(asKey);
  const actionType = filter.actionType && !isStorable(filter.actionType) ? '' : filter.actionType;
  const values = [planId, ruleId, actionType, state, problem];
  const count = async (): Promise<number> => {
    const sql = `select coalesce(sum(count), 0) as total from docket.action_tallies where ${MATCHES_FILTER}`;
    return (await db.one<{ total: number }>(sql, values)).total;
  };

  const where = { planId, ruleId, caseId, actionType, state, problem };
  if (caseId) return pageById(db, ActionEntity, page, { where, order: 'desc' });
  if (problem || !(planId ?? ruleId ?? actionType))
    return pageById(db, ActionEntity, page, { where, order: 'desc', count });
  return readPage<Action, string>(page, {
    key: z.guid(),
    keyOf: (action) => action.id,
    read: async (after, limit) => {
      const rows = await db.rows<{ id: string }>(NEWEST_IDS, [...values, after, limit]);
      return db.entities.find(ActionEntity, { id: rows.map(({ id }) => id) }, { orderBy: { id: 'desc' } });
    },
    count,
  });
}
