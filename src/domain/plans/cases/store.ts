import { announce, nudge } from '../../../db/change-feed.js';
import type { Sql, Transaction } from '../../../db/sql.js';
import { distinct } from '../../../support/collections.js';
import { headerKey } from '../../../support/csv/index.js';
import { Refusal } from '../../../support/errors.js';
import { holdOpenPlan } from '../action-plans.js';
import { JOBS, TOPICS } from '../context.js';
import { MAX_ATTRIBUTES, type CaseDraft } from './drafts.js';

export interface CaseChanges {
  created: number;
  updated: number;
  unchanged: number;
  /** Already completed or closed, and left so. */
  ended: number;
}

/** Each given case beside what is stored for it, with what storing it would do. */
const COMPARED = `
  select given.position, given.reference, c.id,
         merged.details, merged.attributes,
         case when c.id is null then 'created'
              when c.status <> 'OPEN' then 'ended'
              when (merged.details, merged.attributes) = (c.details, c.attributes) then 'unchanged'
              else 'updated' end as change
  from rows from (json_to_recordset($2) as (reference text, details jsonb, attributes jsonb))
         with ordinality given(reference, details, attributes, position)
  left join lateral (
    select * from docket.cases where plan_id = $1 and reference = given.reference and exercise_id is null limit 1
  ) c on true
  cross join lateral (
    select jsonb_strip_nulls(coalesce(c.details, '{}') || given.details) as details,
           jsonb_strip_nulls(coalesce(c.attributes, '{}') || given.attributes) as attributes
    offset 0
  ) merged`;

const COUNTS = ['created', 'updated', 'unchanged', 'ended']
  .map((change) => `count(*) filter (where change = '${change}') as ${change}`)
  .join();

/** Adds new cases and changes open ones, in one statement. References must be distinct. */
export async function storeCases(tx: Transaction, planId: string, drafts: CaseDraft[]): Promise<CaseChanges> {
  await holdOpenPlan(tx, planId);
  // One writer to a plan at a time, so that two imports cannot both find a reference or an attribute to be new.
  await tx.run(`select pg_advisory_xact_lock(hashtext('docket.cases'), hashtext($1::uuid::text))`, [planId]);
  const { cases, newNames } = await respell(tx, planId, drafts);
  if (newNames.length > 0) {
    await tx.run('insert into docket.plan_attributes select $1, * from unnest($2::text[], $3::text[])', [
      planId,
      newNames.map(headerKey),
      newNames,
    ]);
  }
  const { ids, ...changes } = await tx.one<CaseChanges & { ids: string[] }>(
    `with compared as (${COMPARED}
     ), created as (
       insert into docket.cases (plan_id, reference, details, attributes)
       select $1, reference, details, attributes from compared where change = 'created' order by position returning id
     ), updated as (
       update docket.cases c set details = compared.details, attributes = compared.attributes
       from compared where c.id = compared.id and change = 'updated' and c.status = 'OPEN' returning c.id
     ), arrived as (
       insert into docket.case_arrivals select id from created union all select id from updated returning case_id
     )
     select ${COUNTS}, array(select case_id::text from arrived) as ids from compared`,
    [planId, cases],
  );
  if (ids.length > 0) {
    await announce(tx, TOPICS.case, ids);
    await announce(tx, TOPICS.plan, [planId.toLowerCase()]);
    await nudge(tx, JOBS.execution);
  }
  return changes;
}

/** What `storeCases` would do. */
export async function compareCases(tx: Transaction, planId: string, drafts: CaseDraft[]): Promise<CaseChanges> {
  await holdOpenPlan(tx, planId);
  const { cases } = await respell(tx, planId, drafts);
  return tx.one<CaseChanges>(`select ${COUNTS} from (${COMPARED}) compared`, [planId, cases]);
}

/** Gives the cases as JSON, with each attribute under the name that the plan already knows it by. */
async function respell(sql: Sql, planId: string, drafts: CaseDraft[]): Promise<{ cases: string; newNames: string[] }> {
  const known = await sql.rows<{ key: string; name: string }>(
    'select * from docket.plan_attributes where plan_id = $1',
    [planId],
  );
  const byKey = new Map(known.map(({ key, name }) => [key, name]));
  const spellings = new Map<string, string>();
  for (const name of distinct(drafts.flatMap(({ attributes }) => Object.keys(attributes)))) {
    const spelling = byKey.get(headerKey(name)) ?? name;
    byKey.set(headerKey(name), spelling);
    spellings.set(name, spelling);
  }
  if (byKey.size > MAX_ATTRIBUTES) {
    throw Refusal.because('TOO_LARGE', `A plan's cases can have at most ${MAX_ATTRIBUTES} different attributes`);
  }
  const cases = drafts.map((draft) => ({
    ...draft,
    attributes: Object.fromEntries(
      Object.entries(draft.attributes).map(([name, value]) => [spellings.get(name)!, value]),
    ),
  }));
  return { cases: JSON.stringify(cases), newNames: [...byKey.values()].slice(known.length) };
}
