import type { Docket } from '../domain/docket.js';
import { Consumption } from './consuming.js';
import { housekeepingJobs } from './housekeeping.js';
import { messagesJobs } from './messages.js';
import { plansConsumers, plansJobs } from './plans.js';
import { printingConsumers, printingJobs } from './printing.js';
import { reportsJobs } from './reports.js';
import { retentionJobs } from './retention.js';
import { runJobs } from './scheduler.js';

const jobLists = [printingJobs, retentionJobs, messagesJobs, reportsJobs, plansJobs, housekeepingJobs];
const consumerLists = [printingConsumers, plansConsumers];

/** Starts the scheduled jobs and AMQP consumers. The returned function lets work in hand finish, then stops them. */
export async function startWorker(docket: Docket): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const { broker } = docket.outbox;
  const { finished } = await runJobs(
    docket,
    jobLists.flatMap((list) => list(docket)),
    stopping.signal,
  );
  const consumptions = consumerLists
    .flatMap((list) => list(docket))
    .flatMap((consumer) => (broker ? [new Consumption(broker, consumer, docket.log).run(stopping.signal)] : []));
  return async () => {
    stopping.abort();
    await Promise.all([finished, ...consumptions]);
  };
}
