import type { Docket } from '../domain/docket.js';
import { SCHEDULE_TOPIC } from '../domain/operations/schedules.js';
import { SingleFlight } from '../support/single-flight.js';
import { pause } from '../support/time.js';
import type { Job } from './job.js';
import { Runs } from './runs.js';
import { Ticker } from './ticker.js';

const WATCH_MS = 5000;

/** Runs each job, one run at a time in this process: on its tick, on a nudge, and when a run was missed. */
export async function runJobs(
  docket: Docket,
  jobs: Job[],
  stopping: AbortSignal,
): Promise<{ finished: Promise<void> }> {
  const { settings, log, changes, operations } = docket;
  const { schedules } = operations;
  const runs = new Runs(schedules, log, stopping);
  const flights = new Map(jobs.map((job) => [job.name, new SingleFlight(() => runs.run(job))]));
  const trigger = (name: string): void => void flights.get(name)?.run();
  const pollers = jobs.filter(({ schedule }) => typeof schedule === 'number').map(({ name }) => name);

  await schedules.register(jobs);
  const prefix = `docket:${await operations.installationId()}`;
  const ticker = new Ticker(jobs, { ...settings, prefix, log }, trigger);
  const couldNotCheck = (err: unknown): void => log.debug({ err }, 'Could not check the schedules');
  const listeners = [
    changes.on('nudge', (names) => (names ?? pollers).forEach(trigger)),
    changes.on(SCHEDULE_TOPIC, () => void runs.stopUnwanted().catch(couldNotCheck)),
  ];
  pollers.forEach(trigger);

  async function watch(): Promise<void> {
    for (let first = true; !stopping.aborted; first = false) {
      try {
        await runs.stopUnwanted();
        await schedules.extend(jobs.filter(({ name }) => flights.get(name)?.running));
        const missed = await schedules.missed();
        missed.forEach(trigger);
        await ticker.restore(first || missed.length > 0);
      } catch (err) {
        couldNotCheck(err);
      }
      await pause(WATCH_MS, stopping);
    }
    for (const stopListening of listeners) stopListening();
    await Promise.all([ticker.close(), ...[...flights.values()].map((flight) => flight.idle())]);
  }

  return { finished: watch() };
}
