import type { TestDocket } from '../test/support/docket.js';
import { secondsTaken, type Bench } from './harness.js';
import { rest } from './records/calls.js';
import { load } from './records/load.js';
import { addDrafts, sampleRows, startInstallation } from './records/set-up.js';

const EXPIRED_ROWS = 1_000_000;
const LIVE_ROWS = 1000;

async function runRetention(docket: TestDocket, expected: number): Promise<void> {
  const changes = await docket.subscribe(
    'subscription { retentionRunChanged { retentionRun { finishedAt rowsDeleted } } }',
  );
  await docket.mutate('mutation { retentionRunStart { userErrors { message } } }');
  const { retentionRun } = await changes.until((change) => change.retentionRun?.finishedAt);
  if (retentionRun.rowsDeleted !== expected)
    throw new Error(`Deleted ${retentionRun.rowsDeleted} rows, not ${expected}`);
}

export async function run(bench: Bench): Promise<void> {
  const { docket, rest: target, stop } = await startInstallation();
  const count = bench.scaled(EXPIRED_ROWS);

  async function refill(): Promise<void> {
    await docket.sql('truncate saved_applications');
    await addDrafts(docket, LIVE_ROWS, '0');
    await addDrafts(docket, count, '60 days');
    await docket.sql('checkpoint');
  }

  try {
    await refill();
    const plain = await secondsTaken(() =>
      docket.sql(
        `delete from saved_applications where submitted_at is null and created_at < now() - interval '30 days'`,
      ),
    );
    await refill();
    const batched = await secondsTaken(() => runRetention(docket, count));
    bench.compare(
      'delete expired rows',
      'rows/s',
      count / batched,
      { name: 'one DELETE', value: count / plain },
      { atLeast: 0.7 },
    );

    await refill();
    const calls = (await sampleRows(docket)).flatMap((row) => [rest.read(row), rest.update(row), rest.create(row)]);
    const { slowestMs } = await load(target, calls, 4, () => runRetention(docket, count));
    bench.figure('slowest read or write during a run', 'ms', slowestMs, { atMost: 250 });
  } finally {
    await stop();
  }
}
