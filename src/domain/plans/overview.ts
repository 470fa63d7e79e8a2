import type { SurveyServiceName } from '../../config/plans.js';
import { isUuid } from '../../support/ids.js';
import { isStorable } from '../../support/text.js';
import type { Backlog, Concern, OutsideService, SearchHit, Throughput } from '../area.js';
import { countConcerns, type ConcernQueries } from '../concerns.js';
import { tidyCompanyNumber } from '../reports/company-number.js';
import type { Context } from './context.js';

const tallied = (where: string): string => `(select coalesce(sum(count), 0) from docket.action_tallies where ${where})`;

const actionsWith = (problem: string): string =>
  `select ${tallied(`problem = '${problem}'`)},
          (select updated_at from docket.actions where problem = '${problem}' order by problem, id limit 1)`;

const rulesThat = (status: string): string =>
  `select count(*), min(trigger_at) from docket.action_rules where status = '${status}'`;

const CONCERNS: ConcernQueries = {
  MISSED_RULES: [rulesThat('MISSED'), 'rule missed its time', 'rules missed their time'],
  FAILED_RULES: [rulesThat('FAILED'), 'rule could not fire', 'rules could not fire'],
  HELD_ACTIONS: [actionsWith('HELD'), 'action is held', 'actions are held'],
  FAILED_ACTIONS: [actionsWith('FAILED'), 'action could not be sent', 'actions could not be sent'],
  UNREADABLE_EXERCISES: [
    `select count(*), min(failing_since) from docket.exercises where failing_since < now() - interval '5 minutes'`,
    "exercise's dates cannot be read from the exercise service",
    "exercises' dates cannot be read from the exercise service",
  ],
  UNPOSTED_CASE_EVENTS: [
    `select count(*), min(created_at) from docket.case_events where created_at < now() - interval '1 hour'`,
    'event has not reached the case service',
    'events have not reached the case service',
  ],
};

export function concerns({ db }: Context): Promise<Concern[]> {
  return countConcerns(db, CONCERNS);
}

export function backlogs({ db }: Context): Promise<Backlog[]> {
  return db.rows(
    `select 'Actions' as name, ${tallied(`state = 'SUBMITTED' and problem is null`)} as count,
            (select created_at from docket.actions where state = 'SUBMITTED' and problem is null order by state, id limit 1) as "oldestAt"`,
  );
}

export async function throughput({ db }: Context, since: Date): Promise<Throughput[]> {
  const hours = await db.rows<{ hour: Date; count: number }>(
    `select distributed_hour as hour, sum(count) as count from docket.action_tallies
     where distributed_hour > $1::timestamptz - interval '1 hour' group by 1 having sum(count) > 0 order by 1`,
    [since],
  );
  return [{ name: 'Actions', hours }];
}

export function outsideServices({ services }: Context): OutsideService[] {
  if (!services)
    return [{ name: 'Survey services', advice: 'Only cases from a case service need these. Set CASE_SERVICE_URL.' }];
  return (Object.keys(services.settings.addresses) as SurveyServiceName[]).map((name) => ({
    name: `${name[0]!.toUpperCase()}${name.slice(1)} service`,
    check: () => services.check(name),
    advice: `Check ${name.toUpperCase()}_SERVICE_URL.`,
  }));
}

/** Finds cases by reference, company number or id, and actions and plans by id. A plan also matches on its name. */
export async function search({ db }: Context, text: string): Promise<SearchHit[]> {
  if (!isStorable(text)) return [];
  return db.rows(
    `(select 'Case' as kind, c.id, concat('Case ', coalesce(c.reference, c.id::text), ' in ', p.name) as title
      from docket.cases c join docket.action_plans p on p.id = c.plan_id
      where c.id = $2 or c.reference = $1 or c.details ->> 'companyNumber' = $3 order by c.arrived_at desc limit 10)
     union all select 'Action', id, action_type || ' action' from docket.actions where id = $2
     union all (select 'ActionPlan', id, name from docket.action_plans
                where id = $2 or strpos(lower(name), lower($1)) > 0 order by number desc)
     limit 10`,
    [text.trim(), isUuid(text.trim()) ? text.trim() : null, tidyCompanyNumber(text)],
  );
}
