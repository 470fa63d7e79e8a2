import { latencies, percentile, type Bench } from '../harness.js';
import type { PostRoom } from './set-up.js';

const ROWS = 'totalCount nodes { id kind status reason createdAt attempts { at error } }';

const PAGES = {
  'all e-mails': `{ messages(first: 50) { ${ROWS} } }`,
  'delivered e-mails': `{ messages(first: 50, status: DELIVERED) { ${ROWS} } }`,
  'failed confirmations': `{ messages(first: 50, status: FAILED, kind: CONFIRMATION) { ${ROWS} } }`,
  'one recipient': `{ messages(recipient: "person7@example.com") { ${ROWS} } }`,
  overview: `{ concerns { count } backlogs { count oldestAt } throughput { hours { count } }
               messageSending { usedToday counts { count } pauses { id } } }`,
};

/** Ten days of e-mail: a tenth still waits, and one in fifty has failed. */
const HISTORY = `
  with made as (
    insert into docket.messages (kind, status, source_type, source_id, template_id, created_at, due_at, sent_at, finished_at)
    select case when n % 9 = 0 then 'CONFIRMATION' else 'BULK' end, status, 'ACTION', n, 'a-template', at,
           case when waits then at end, case when not waits then at end, case when not waits then at end
    from generate_series(1, $1::int) n,
      lateral (select now() - interval '10 days' * (1 - n::float8 / $1) as at, n > $1 * 0.9 and n % 9 > 0 as waits) timing,
      lateral (select case when waits then 'PENDING' when n % 50 = 0 then 'FAILED' else 'DELIVERED' end as status) state
    returning id, source_id, sent_at
  ), tried as (
    insert into docket.attempts (queue, item_id, at) select 'docket.messages', id, sent_at from made where sent_at is not null
  )
  insert into docket.message_contents (message_id, recipient, personalisation)
  select id, 'person' || source_id || '@example.com', '{}' from made`;

export async function measureLists(bench: Bench, { docket }: PostRoom): Promise<void> {
  const count = bench.scaled(1_000_000);
  await docket.mutate('mutation { messageSendingPause { userErrors { message } } }');
  await docket.sql(HISTORY, [count]);
  await docket.sql('vacuum analyze');
  for (const [name, query] of Object.entries(PAGES)) {
    const times = await latencies(40, () => docket.query(query));
    bench.figure(`${name}, with ${count} stored, p95`, 'ms', percentile(times, 95), { atMost: 100 });
  }
}
