import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { Log } from '../support/log.js';
import { withDeadline } from '../support/time.js';
import type { Job } from './job.js';

const QUEUE = 'jobs';
const DEADLINE_MS = 3000;
/** Longer than BullMQ's blocking reads, which last 10 s at most. */
const SILENCE_MS = 15_000;

interface TickerOptions {
  redisUrl: string;
  /** Keeps apart installations that share a Redis. */
  prefix: string;
  timeZone: string;
  log: Log;
}

/** BullMQ job schedulers, which hand each job's turn to one of the workers. They hold no work, so Redis may be lost. */
export class Ticker {
  private readonly connection: Redis;
  private readonly queue: Queue;
  private readonly worker: Worker;

  constructor(
    private readonly jobs: Job[],
    private readonly options: TickerOptions,
    onTick: (name: string) => void,
  ) {
    const { redisUrl, prefix, log } = options;
    const connection = new Redis(redisUrl, {
      maxRetriesPerRequest: null,
      retryStrategy: () => 500,
      socketTimeout: SILENCE_MS,
    });
    let warned = false;
    const warnOnce = (err: Error): void => {
      if (!warned) log.warn({ err }, 'Redis is unavailable; schedules run late until it returns');
      warned = true;
    };
    this.connection = connection.on('error', warnOnce).on('ready', () => (warned = false));
    this.queue = new Queue(QUEUE, { connection, prefix, streams: { events: { maxLen: 100 } } }).on('error', warnOnce);
    this.worker = new Worker(QUEUE, ({ name }) => Promise.resolve(onTick(name)), { connection, prefix }).on(
      'error',
      warnOnce,
    );
  }

  /** Makes the schedulers match the jobs. Unless forced, only if their number is wrong, as after a flush. */
  async restore(force: boolean): Promise<void> {
    if (this.connection.status === 'reconnecting') return;
    await withDeadline(this.upsertSchedulers(force), DEADLINE_MS);
  }

  async close(): Promise<void> {
    await withDeadline(Promise.all([this.worker.close(true), this.queue.close()]), DEADLINE_MS).catch(() => undefined);
    this.connection.disconnect();
  }

  private async upsertSchedulers(force: boolean): Promise<void> {
    if (!force && (await this.queue.getJobSchedulersCount()) === this.jobs.length) return;
    for (const { key } of await this.queue.getJobSchedulers()) {
      if (!this.jobs.some(({ name }) => name === key)) await this.queue.removeJobScheduler(key);
    }
    // A tick that outlived its scheduler holds the id of the next one, and BullMQ would refuse to make it.
    await this.queue.drain(true);
    for (const { name, schedule } of this.jobs) {
      const repeat =
        typeof schedule === 'number' ? { every: schedule * 1000 } : { pattern: schedule, tz: this.options.timeZone };
      await this.queue.upsertJobScheduler(name, repeat, { name, opts: { removeOnComplete: true, removeOnFail: true } });
    }
  }
}
