import { setMaxListeners } from 'node:events';
import type { Schedules } from '../domain/operations/schedules.js';
import { describeError } from '../support/errors.js';
import type { Log } from '../support/log.js';
import type { Job } from './job.js';

interface Run {
  name: string;
  /** Someone asked for it while its schedule was paused. */
  despitePause: boolean;
  stop: AbortController;
}

/** The runs under way in this process. One can last for hours, so a pause has to reach it. */
export class Runs {
  private readonly current = new Set<Run>();

  constructor(
    private readonly schedules: Schedules,
    private readonly log: Log,
    private readonly stopping: AbortSignal,
  ) {
    stopping.addEventListener('abort', () => this.current.forEach(({ stop }) => stop.abort()));
  }

  /** Runs a job unless it is paused or on hold, and records the result. It never throws. */
  async run(job: Job): Promise<void> {
    const { schedules, log, stopping } = this;
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    try {
      const begun = !stopping.aborted && (await schedules.begin(job));
      if (!begun || stopping.aborted) return;
      const run = { name: job.name, despitePause: begun.paused, stop };
      this.current.add(run);
      await job.run(stop.signal).finally(() => this.current.delete(run));
      await schedules.finish(job, null);
    } catch (err) {
      if (stopping.aborted || stop.signal.aborted) return;
      const isNews = await schedules.finish(job, describeError(err)).catch(() => false);
      log[isNews ? 'error' : 'debug']({ err, job: job.name }, 'A job failed');
    }
  }

  /** Ends the runs whose jobs have been paused or put on hold since they began. */
  async stopUnwanted(): Promise<void> {
    const runs = [...this.current].filter(({ stop }) => !stop.signal.aborted);
    if (runs.length === 0) return;
    for (const { name, held } of await this.schedules.barred()) {
      const run = runs.find((each) => each.name === name);
      if (!run || (run.despitePause && !held)) continue;
      run.stop.abort();
      this.log.info({ job: name }, 'Stopping a job that is paused or on hold');
    }
  }
}
