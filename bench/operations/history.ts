import type { TestDocket } from '../../test/support/docket.js';
import { addHistory } from '../console/history.js';

/** The console's history of so many letters, e-mails and actions, and as long a past in the other tables. */
export async function addWholeHistory(docket: TestDocket, count: number): Promise<void> {
  const series = (share: number): string => `generate_series(1, ${Math.ceil(count * share)}) n`;
  const ago = (days: number, share: number): string =>
    `now() - interval '${days} days' * (1 - n::float / ${Math.ceil(count * share)})`;
  const statements = [
    `insert into docket.audit_entries (at, actor_id, actor_name, action, outcome)
     select ${ago(80, 0.5)}, 'staff:' || n % 20, 'Sam Example', 'recordOpen', 'DONE' from ${series(0.5)}`,

    `insert into docket.idempotency_keys (id, input_hash) select 'history ' || n, md5(n::text) from ${series(0.1)}`,

    `insert into saved_applications (email, session, created_at, submitted_at)
     select 'person' || n || '@example.com', json_build_object('answers', repeat(md5(n::text), 56)), at,
            case when n % 3 = 0 then at end
     from ${series(0.25)}, lateral (select ${ago(4, 0.25)} as at) created`,

    `insert into docket.reports (company_number, company_name, regime, start_date, end_date, filed_at, answers)
     select '0999' || lpad((n % 7500 + 1)::text, 4, '0'), 'Company ' || n % 7500 || ' Ltd', regime,
            start_date - n / 7500 * 182, end_date - n / 7500 * 182, ${ago(2900, 0.12)}, answers
     from docket.reports, ${series(0.12)} where id = 1`,

    `with plan as (
       insert into docket.action_plans (name, description, created_by, status)
       select 'Exercise ' || n, 'A past exercise', 'Sam Example', 'CLOSED' from ${series(0.0005)} returning id)
     insert into docket.action_rules (plan_id, action_type, name, description, trigger_at, status, open_until)
     select id, 'BSREM', 'Reminder ' || n, '', at, 'FIRED', at
     from plan, generate_series(1, 10) n, lateral (select now() - interval '1 week' * n as at) fired`,
  ];
  for (const statement of statements) await docket.sql(statement);
  await addHistory(docket, count);
}
