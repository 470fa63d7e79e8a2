import type { TestDocket } from '../../test/support/docket.js';
import type { Operation } from './operation.js';

/** Each job first does whatever is due, so that the run which is timed is an idle one. Their schedules must be paused. */
export async function* idleJobs(docket: TestDocket): AsyncIterable<Operation> {
  const changes = await docket.subscribe(
    'subscription { scheduleChanged { schedule { name lastSucceededAt lastError } } }',
  );
  for (const { name } of await docket.sql('select name from docket.schedules order by name')) {
    const run = async (): Promise<void> => {
      const asked = new Date();
      await docket.runJob(name);
      await changes.until(({ schedule }: any) => {
        if (schedule?.name !== name) return false;
        if (schedule.lastError) throw new Error(schedule.lastError);
        return new Date(schedule.lastSucceededAt) >= asked;
      });
    };
    await run();
    yield { name: `job ${name}`, run };
  }
  await changes.close();
}
