import { randomUUID } from 'node:crypto';
import { afterAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SurveyServicesStandIn } from '../../src/local/stand-ins/survey-services/index.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { ERRORS, notification, plansApi } from './support.js';

const [OWN, UPSTREAM, KILLS] = [6000, 200, 5];
const running = [];
afterAll(() => Promise.all(running.map((stop) => stop())));

test('three workers, killed at random, make one action per case and rule, and one letter per action', async () => {
  const services = await SurveyServicesStandIn.start({ latencyMs: 20 });
  const docket = await startDocket(services.env, ['--role', 'api']);
  const workers = await Promise.all([1, 2, 3].map(() => docket.another({}, ['--role', 'worker'])));
  running.push(() => services.close(), ...[docket, ...workers].map((instance) => () => instance.stop()));
  const api = plansApi(docket);

  const plan = await api.plan(Array.from({ length: OWN }, (_, index) => ({ reference: `own${index}` })));
  const exerciseId = randomUUID();
  const xml = Array.from({ length: UPSTREAM }, () =>
    notification({ caseId: randomUUID(), actionPlanId: plan, exerciseId }),
  );
  await docket.mutate(`mutation ($xml: [String!]!) { caseNotificationsSubmit(xml: $xml) { ${ERRORS} } }`, { xml });

  const restarts = workers.map(() => Promise.resolve());
  const plot = fc.sample(fc.tuple(fc.nat(2), fc.nat(OWN - 1)), { seed: 5, numRuns: KILLS });
  for (const [victim, progress] of plot) {
    await restarts[victim];
    const { id } = await api.rule(plan);
    await eventually(async () => {
      const [{ count }] = await docket.sql(
        `select count(*) from docket.actions where coalesce(rule_id, plan_id) = $1`,
        [id],
      );
      expect(Number(count)).toBeGreaterThan(progress);
    });
    await workers[victim].kill();
    restarts[victim] = workers[victim].start();
  }

  const total = (OWN + UPSTREAM) * KILLS;
  await eventually(async () => {
    // Leases lapse after three seconds, not sixty. A living worker's late result must then be refused.
    await docket.sql(
      `update docket.actions set due_at = now() where lease is not null and due_at < now() + interval '57 seconds'`,
    );
    expect((await api.readPlan(plan, 'actionCounts { sent }')).actionCounts.sent).toBe(total);
  }, 100_000);
  await Promise.all(restarts);

  const [found] = await docket.sql(
    `select count(*)::int as rows, count(distinct (a.case_id, a.rule_id))::int as pairs, count(distinct l.id)::int as letters,
            count(*) filter (where l.data ->> 'caseId' = a.case_id::text)::int as addressed
     from docket.actions a full join docket.print_requests l on l.action_id = a.id`,
  );
  expect(found).toEqual({ rows: total, pairs: total, letters: total, addressed: total });
});
