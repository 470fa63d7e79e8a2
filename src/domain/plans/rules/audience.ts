import type { CaseFilter } from '../../../entities/plans/rules.js';
import { filterSql } from './filters.js';

/** How long after its time a rule may still fire, and still reach a new case. */
export const GRACE = `interval '24 hours'`;

export interface Audience {
  /** Absent for a rule that is only being drafted. */
  id?: string | null;
  planId: string;
  filters: CaseFilter[];
}

/** The condition on `docket.cases c` for an open case that meets a rule's filters and has no action from it yet. */
export function uncontactedSql({ id, planId, filters }: Audience, values: unknown[]): string {
  const conditions = [`c.plan_id = $${values.push(planId)} and c.status = 'OPEN'`, filterSql(planId, filters, values)];
  if (id)
    conditions.push(`not exists(select from docket.actions where case_id = c.id and rule_id = $${values.push(id)})`);
  return conditions.join(' and ');
}

/** A case from the survey services can be contacted only while its exercise is running. */
export function inExerciseSql(at = 'now()'): string {
  return `(c.exercise_id is null or c.exercise_id = any(array(
    select id from docket.exercises where starts_at <= ${at} and (ends_at is null or ends_at > ${at}))))`;
}
