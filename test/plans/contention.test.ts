import { afterAll, beforeAll, expect, test } from '@jest/globals';
import pg from 'pg';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { person, plansApi } from './support.js';

let docket, api, rival;
beforeAll(async () => {
  docket = await startDocket();
  api = plansApi(docket);
  rival = new pg.Client(docket.env.DATABASE_URL);
  await rival.connect();
});
afterAll(() => Promise.all([docket.stop(), rival.end()]));

const blockedProcess = () =>
  eventually(async () => {
    const waiting = await docket.sql(
      `select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
    );
    expect(waiting).toHaveLength(1);
    return waiting[0].pid;
  });

test('a late case can be caught up while another worker fires one of its rules', async () => {
  const plan = await api.plan();
  await api.fire(plan, { name: 'First' });
  const second = await api.fire(plan, { name: 'Second', actionType: 'BSREM' });
  await docket.pauseJob('plans-execution');
  await api.upsert(plan, [person('late')]);

  // The rival does what firing a rule does: it makes the action, and then notes the run on the plan.
  await rival.query(`begin; insert into docket.actions (case_id, plan_id, rule_id, action_type, priority, upstream)
    select id, plan_id, '${second.id}', 'BSREM', 3, false from docket.cases where plan_id = '${plan}'`);
  await api.schedule('Resume', 'plans-execution');
  await blockedProcess();
  await rival.query(`select from docket.action_plans where id = '${plan}' for no key update nowait; commit`);
  await api.caughtUp();
  expect(await api.actions(plan)).toHaveLength(2);
});

test('losing its connection again and again does not fail a rule', async () => {
  const plan = await api.plan([person('waiting')]);
  await api.caughtUp();
  await rival.query(`begin; select from docket.action_plans where id = '${plan}' for share`);
  const rule = await api.rule(plan);
  for (let times = 0; times < 3; times++)
    await docket.sql('select pg_terminate_backend($1, 5000)', [await blockedProcess()]);
  await rival.query('commit');
  expect(await api.distributed(rule.id)).toMatchObject({ error: null, actionCounts: { total: 1 } });
});
