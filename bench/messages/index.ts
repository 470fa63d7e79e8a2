import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { NotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { fileReport } from '../../test/messages/filing.js';
import { percentile, type Bench } from '../harness.js';
import { measureLists } from './lists.js';
import { releaseReminders, withPostRoom, type PostRoom } from './set-up.js';

const NOTIFY_PER_SECOND = 50;
const NOTIFY_BURST = 1000;
const CONCURRENCY = '128';
const WARM_UP = 20;
const UNLIMITED = 100_000_000;

/** From just before each request to the e-mail's arrival at Notify. Ten filings a second at most, so the rate limit plays no part. */
async function filingToNotify({ docket, notify }: PostRoom, count: number): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < WARM_UP + count; index++) {
    const address = `filer${index}@example.com`;
    const start = performance.now();
    const arrival = notify.waitForEmails(1, address).then(() => times.push(performance.now() - start));
    await Promise.all([fileReport(docket, address), arrival, setTimeout(100)]);
  }
  return times.slice(WARM_UP);
}

/** E-mails a second, between two arrivals. */
async function rateBetween(notify: NotifyStandIn, first: number, last: number): Promise<number> {
  await notify.waitForEmails(first);
  const start = performance.now();
  await notify.waitForEmails(last);
  return ((last - first) * 1000) / (performance.now() - start);
}

const measurements: Record<string, (bench: Bench) => Promise<void>> = {
  filing: (bench) =>
    withPostRoom({}, { deliveryMs: 250 }, async (room) => {
      const times = await filingToNotify(room, bench.scaled(300));
      bench.figure('filing to Notify, p99', 'ms', percentile(times, 99), { atMost: 100 });
    }),

  backlog: (bench) =>
    withPostRoom({}, { latencyMs: 300, deliveryMs: 1000 }, async (room) => {
      const { notify } = room;
      const reminders = Math.max(bench.scaled(100_000), 5000);
      await releaseReminders(room, reminders);
      // Counted only once any saved-up burst has been spent, which would flatter the rate.
      const rate = await rateBetween(notify, NOTIFY_BURST, NOTIFY_BURST + Math.max(bench.scaled(1500), 250));
      const limit = { name: 'Notify’s limit', value: NOTIFY_PER_SECOND };
      bench.compare('draining, with replies in 300 ms', 'a second', rate, limit, { atLeast: 0.95 });

      const times = await filingToNotify(room, bench.scaled(200));
      bench.figure(`filing to Notify behind ${reminders} reminders, p99`, 'ms', percentile(times, 99), {
        atMost: 1000,
      });
      bench.figure('refused for going too fast', 'requests', notify.replies[429] ?? 0, { atMost: 0 });
    }),

  unlimited: (bench) =>
    withPostRoom(
      { GOVNOTIFY_RATE_LIMIT: String(UNLIMITED), GOVNOTIFY_CONCURRENCY: CONCURRENCY },
      { perMinute: UNLIMITED },
      async (room) => {
        const { notify } = room;
        const count = Math.max(bench.scaled(30_000), 3000);
        const client = fork(
          new URL('bare-client.ts', import.meta.url),
          [notify.url, notify.env.GOVNOTIFY_API_KEY, String(count), CONCURRENCY],
          { env: {} },
        );
        const [bare] = await Promise.all([rateBetween(notify, count / 10, count), once(client, 'exit')]);
        const [rate] = await Promise.all([rateBetween(notify, count * 1.1, count * 2), releaseReminders(room, count)]);
        bench.compare(
          'draining, with no limit',
          'a second',
          rate,
          { name: 'the bare client', value: bare },
          { atLeast: 0.8 },
        );
      },
    ),

  lists: (bench) => withPostRoom({}, {}, (room) => measureLists(bench, room)),
};

export async function run(bench: Bench): Promise<void> {
  for (const [name, measure] of Object.entries(measurements)) {
    if ((bench.options.only ?? name) === name) await measure(bench);
  }
}
