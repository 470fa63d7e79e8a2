import { announce } from '../../../db/change-feed.js';
import { inBatches, purgeOlderThan } from '../../../db/in-batches.js';
import type { Transaction } from '../../../db/sql.js';
import type { Holding } from '../../area.js';
import { TOPICS, type Context } from '../context.js';
import { endCases } from './endings.js';

const HAS_EMAIL = `c.details ->> 'emailAddress' is not null and lower(c.details ->> 'emailAddress') = $1`;

/**
 * Empties ended cases, and what handlers wrote about their actions. The reference stays, so that importing it again
 * cannot reopen the case; so do the company number and the survey, which describe no person.
 */
async function scrub(tx: Transaction, where: string, values: unknown[]): Promise<number> {
  const scrubbed = await tx.rows<{ id: string }>(
    `with scrubbed as (
       update docket.cases set purged_at = now(), attributes = '{}', party_id = null, sample_unit_id = null,
              details = jsonb_strip_nulls(jsonb_build_object('companyNumber', details -> 'companyNumber',
                'surveyRef', details -> 'surveyRef', 'exerciseRef', details -> 'exerciseRef'))
       where id = any(array(select id from docket.cases c where ${where})) returning id
     ), actions as (
       update docket.actions set situation = null, old_code_hash = null
       where case_id = any(array(select id from scrubbed)) and (situation is not null or old_code_hash is not null)
     ), events as (
       update docket.action_events set situation = null where situation is not null
         and action_id = any(array(select id from docket.actions where case_id = any(array(select id from scrubbed))))
     )
     select id from scrubbed`,
    values,
  );
  await announce(
    tx,
    TOPICS.case,
    scrubbed.map(({ id }) => id),
  );
  return scrubbed.length;
}

export async function purgeEndedCases({ db, settings }: Context, signal: AbortSignal): Promise<void> {
  const days = settings.plans.caseRetentionDays;
  const expired = `ended_at < now() - make_interval(days => $1) and purged_at is null limit $2 for no key update skip locked`;
  await inBatches((limit) => db.transaction((tx) => scrub(tx, expired, [days, limit])), signal);
  await purgeOlderThan(db, 'docket.plan_jobs', 'updated_at', days, signal);
}

export async function casesHolding({ db }: Context, email: string): Promise<Holding[]> {
  const { count } = await db.one<{ count: number }>(`select count(*) from docket.cases c where ${HAS_EMAIL}`, [email]);
  return [{ kind: 'Cases', count, keptBecause: null }];
}

/** An open case is closed first: with no details left, nothing could be sent to it. */
export async function eraseFromCases(context: Context, email: string): Promise<void> {
  await context.db.transaction(async (tx) => {
    await endCases(context, tx, { where: HAS_EMAIL, values: [email] }, 'ERASED');
    await scrub(tx, `${HAS_EMAIL} and status <> 'OPEN'`, [email]);
  });
}
