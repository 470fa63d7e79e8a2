import type { TestDocket } from '../../test/support/docket.js';

/** An hourly export for 80 days. */
const FILES = 1920;

/** Adds so many letters, e-mails and actions, spread over 80 days. One in 500 of each is in trouble. */
export async function addHistory(docket: TestDocket, count: number): Promise<void> {
  const at = (n: string, of: number): string => `(now() - interval '80 days' * (1 - ${n}::float / ${of}))`;
  const cases = Math.ceil(count / 2);
  const statements = [
    `with job as (
       insert into docket.export_jobs (status, rendered, rows_total, rows_done, created_at, finished_at, due_at)
       select 'SUCCEEDED', true, ${count} / ${FILES}, ${count} / ${FILES}, ${at('n', FILES)}, ${at('n', FILES)}, null
       from generate_series(1, ${FILES}) n returning *)
     insert into docket.export_files
       (job_id, file_group, template_name, template_version, stem, name, status, row_count, sha256, created_at, sent_at)
     select id, 'history', 'initialPrint', 1, 'OLD_' || position, 'OLD_' || position || '.csv', 'SUCCEEDED', rows_total,
            repeat('0', 64), created_at, created_at
     from job order by position`,

    `with letter as (
       insert into docket.print_requests (action_id, received_at, action_type, reference, data)
       select docket.ordered_uuid(), ${at('n', count)}, 'BSNOT', 'R' || n,
              json_build_object('actionType', 'BSNOT', 'sampleUnitRef', 'R' || n, 'iac', md5(n::text))
       from generate_series(1, ${count}) n returning id, received_at)
     insert into docket.print_states (request_id, changed_at, wants_feedback, status, hold_reason, file_id)
     select letter.id, received_at, false, case when held then 'HELD' else 'EXPORTED' end,
            case when held then 'iac contains the separator ":"' end, case when not held then file.id end
     from letter cross join lateral (select letter.id % 500 = 0 as held) trouble
     join (select id, row_number() over (order by position) - 1 as n from docket.export_files where file_group = 'history') file
       on file.n = letter.id * ${FILES} / ${count} % ${FILES}`,

    `insert into docket.cases (plan_id, reference, details, attributes, arrived_at, status, ended_at, end_reason)
     select (select id from docket.action_plans order by number limit 1), 'R' || n,
            jsonb_build_object('companyNumber', lpad(n::text, 8, '0')),
            jsonb_build_object('Region', (array['England', 'Scotland', 'Wales'])[n % 3 + 1]), now() - interval '80 days',
            case when answered then 'COMPLETED' else 'OPEN' end, case when answered then ${at('n', cases)} end,
            case when answered then 'REPORT_FILED' end
     from generate_series(1, ${cases}) n cross join lateral (select n % 5 < 3 as answered) outcome`,

    `insert into docket.actions
       (case_id, plan_id, rule_id, action_type, priority, upstream, due_at, created_at, distributed_at, state, problem, problem_message)
     select c.id, c.plan_id, r.id, r.action_type, 3, false, null, ${at('n', cases)}, case when not held then ${at('n', cases)} end,
            case when held then 'SUBMITTED' else 'COMPLETED' end, case when held then 'HELD' end, case when held then 'No template' end
     from docket.action_rules r, docket.cases c,
          lateral (select substr(c.reference, 2)::int as n) serial, lateral (select n % 500 = 4 as held) trouble
     where r.name like 'Invitation%' and c.reference like 'R%' order by r.trigger_at, c.id`,

    `insert into docket.messages (kind, status, source_type, source_id, template_id, created_at, due_at, sent_at, finished_at)
     select case when n % 10 = 0 then 'CONFIRMATION' else 'BULK' end, case when n % 500 = 1 then 'FAILED' else 'DELIVERED' end,
            'ACTION', docket.ordered_uuid(), 'history', ${at('n', count)}, null, ${at('n', count)}, ${at('n', count)}
     from generate_series(1, ${count}) n`,

    'vacuum analyze',
    'checkpoint',
  ];
  for (const statement of statements) await docket.sql(statement);
}
