import type { TestDocket } from '../../test/support/docket.js';
import { percentile, type Bench } from '../harness.js';

const FEW = 10;
const MANY = 1000;
const CHANGES = 20;

const WATCH = 'subscription { exportFileChanged { resync exportFile { id reported exportJob { status } } } }';
const CHANGE = `mutation ($id: ID!, $reported: Boolean!) {
  exportFileMarkReported(id: $id, reported: $reported) { userErrors { message } } }`;

/** Each subscription has its own socket. The time runs from sending the mutation, so it includes the commit. */
export async function measureSubscriptions(bench: Bench, withWorkers: TestDocket): Promise<void> {
  // With no worker polling, every statement counted belongs to a change.
  await withWorkers.kill('SIGTERM');
  const docket = await withWorkers.another({}, ['--role', 'api']);
  await docket.sql('create extension pg_stat_statements');
  const [{ id }] = await docket.sql(`select id from docket.export_files where status = 'SUCCEEDED' limit 1`);
  const subscriptions: Awaited<ReturnType<TestDocket['subscribe']>>[] = [];

  async function measure(count: number): Promise<{ p99: number; statements: number }> {
    while (subscriptions.length < count) subscriptions.push(await docket.subscribe(WATCH));
    await docket.sql('select pg_stat_statements_reset()');
    const times: number[] = [];
    for (let change = 0; change < CHANGES; change++) {
      const reported = change % 2 === 0;
      const start = performance.now();
      const told = subscriptions.map(async ({ until }) => {
        await until(({ exportFile }: any) => exportFile?.reported === reported);
        times.push(performance.now() - start);
      });
      await Promise.all([docket.mutate(CHANGE, { id, reported }), ...told]);
    }
    const [{ calls }] = await docket.sql(
      `select sum(calls)::int as calls from pg_stat_statements where query ~ 'docket'`,
    );
    return { p99: percentile(times, 99), statements: calls / CHANGES };
  }

  try {
    const few = await measure(FEW);
    const many = await measure(MANY);
    bench.figure(`${MANY} subscriptions told of a change, p99`, 'ms', many.p99, { atMost: 250 });
    const baseline = { name: `with ${FEW}`, value: few.statements };
    bench.compare(`Database work with ${MANY} subscriptions`, 'statements a change', many.statements, baseline, {
      atMost: 1.1,
    });
  } finally {
    await docket.stop();
  }
}
