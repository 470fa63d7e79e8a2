import { fromNow, HOUR, plansApi } from '../../test/plans/support.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn } from '../../test/support/servers.js';
import { latencies, percentile, secondsTaken, type Bench } from '../harness.js';

const RULES = 4;
const COUNTS = 'actionCounts { total waiting held failed sent cancelled }';
const ACTIONS = 'totalCount nodes { id state problem actionType { name } case { reference } }';

function pages(plan: string, rule: string, caseId: string): Record<string, string> {
  const recipients = (field: string, value: string): string =>
    `{ actionRulePreview(actionPlanId: "${plan}", filters: [{ field: "${field}", values: ["${value}"] }]) {
       totalCount nodes { reference } } }`;
  return {
    overview: '{ concerns { summary since } backlogs { count oldestAt } throughput { hours { count } } }',
    plans: `{ actionPlans { totalCount nodes { name caseCounts { total responseRate } ${COUNTS} } } }`,
    plan: `{ actionPlan(id: "${plan}") { attributeNames responses { at responseRate } rules { status ${COUNTS} } } }`,
    cases: `{ cases(actionPlanId: "${plan}", status: COMPLETED) { totalCount nodes { reference status } } }`,
    case: `{ case(id: "${caseId}") { timeline { at summary } actions { state printRequest { status } messages { status } } } }`,
    "a rule's actions": `{ actions(actionRuleId: "${rule}") { ${ACTIONS} } }`,
    'held actions': `{ actions(problem: HELD) { ${ACTIONS} } }`,
    'cancelled actions': `{ actions(actionPlanId: "${plan}", state: CANCELLED) { ${ACTIONS} } }`,
    'recipients in one region': recipients('region', '4'),
    'recipients in a region that has none': recipients('region', '3'),
    'recipients with a surname that none has': recipients('surname', 'Tolland'),
    'recipient count': `{ actionRulePreview(actionPlanId: "${plan}") { totalCount } }`,
    'management report': '{ managementReport { rows { actionPlanName count state } } }',
    search: '{ search(text: "49900000500") { id } }',
  };
}

async function seed(docket: TestDocket, plan: string, cases: number): Promise<void> {
  await docket.sql(
    `insert into docket.cases (plan_id, reference, details, attributes, status, ended_at)
     select $1, 49900000000 + n, jsonb_build_object('surname', md5(n::text), 'emailAddress', n || '@example.com'),
            jsonb_build_object('region', (n % 12)::text), case when n % 3 = 0 then 'COMPLETED' else 'OPEN' end,
            case when n % 3 = 0 then now() - make_interval(hours => n % 1000) end
     from generate_series(1, $2::int) n`,
    [plan, cases],
  );
  await docket.sql(`insert into docket.plan_attributes values ($1, 'region', 'region')`, [plan]);
  await docket.sql(
    `insert into docket.actions (case_id, plan_id, rule_id, action_type, priority, upstream, state, due_at, distributed_at)
     select c.id, r.plan_id, r.id, r.action_type, 3, false,
            case when c.reference like '%000' then 'CANCELLED' else 'COMPLETED' end, null, now()
     from docket.action_rules r, docket.cases c order by r.id, c.id`,
  );
  await docket.sql('vacuum analyze');
}

export async function measurePages(bench: Bench, postgresUrl: string): Promise<void> {
  const docket = await startDocket({
    DATABASE_URL: await createDatabaseOn(postgresUrl),
  });
  const api = plansApi(docket);
  try {
    const plan = await api.plan();
    const rules = [];
    for (let made = 0; made < RULES; made++) rules.push(await api.rule(plan, { triggerAt: fromNow(24 * HOUR) }));
    await seed(docket, plan, bench.scaled(1_000_000) / RULES);
    const making = await secondsTaken(() =>
      docket.mutate('mutation { managementReportRun { userErrors { message } } }'),
    );
    bench.figure('Making the management report', 's', making);

    const [{ id: caseId }] = await api.cases(plan);
    const time = async (query: string): Promise<number> => {
      await docket.query(query);
      return percentile(await latencies(20, () => docket.query(query)), 95);
    };
    for (const [name, query] of Object.entries(pages(plan, rules[0].id, caseId))) {
      bench.figure(`Query for ${name}, p95`, 'ms', await time(query), { atMost: 100 });
    }
  } finally {
    await docket.stop();
  }
}
