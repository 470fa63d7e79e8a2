import { CronExpressionParser } from 'cron-parser';
import { announce, nudge } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadOne } from '../../db/loaders.js';
import { ScheduleEntity, type ScheduleRow } from '../../entities/operations.js';
import { Refusal } from '../../support/errors.js';
import type { Concern, Core } from '../area.js';

interface Scheduled {
  name: string;
  description: string;
  schedule: string | number;
  irreversible?: boolean;
}

export const SCHEDULE_TOPIC = 'schedule';
const OVERDUE_MS = 2 * 60_000;
const NOT_HELD = '(not irreversible or not exists (select from docket.restore_hold))';
/** Run times are written every second and are nobody's data, so they do not wait for the disk. */
const WITHOUT_FSYNC = `set_config('synchronous_commit', 'off', true)`;

/** Each job's pause and run times. They live in Postgres, so losing Redis loses none of them. */
export class Schedules {
  readonly find: (name: string) => Promise<ScheduleRow | null>;
  readonly follower: Follower<ScheduleRow>;

  constructor(private readonly core: Core) {
    this.find = loadOne<ScheduleRow>({
      read: (names) => core.db.entities.find(ScheduleEntity, { name: { $in: names } }),
      keyOf: ({ name }) => name,
    });
    this.follower = new Follower(core.changes, SCHEDULE_TOPIC, this.find);
  }

  list(): Promise<ScheduleRow[]> {
    return this.core.db.entities.findAll(ScheduleEntity, { orderBy: { name: 'asc' } });
  }

  setPaused(name: string, paused: boolean): Promise<ScheduleRow | null> {
    return this.change(name, 'paused', paused);
  }

  /** Runs a job once, even if it is paused. */
  async requestRun(name: string): Promise<ScheduleRow | null> {
    const schedule = await this.change(name, 'run_requested', true);
    await nudge(this.core.db, name);
    return schedule;
  }

  async register(jobs: Scheduled[]): Promise<void> {
    const rows = jobs.map((job) => ({
      name: job.name,
      description: job.description,
      timing: typeof job.schedule === 'number' ? `every ${job.schedule} s` : job.schedule,
      irreversible: job.irreversible ?? false,
      next_run_at: this.nextRunOf(job),
    }));
    await this.core.db.run(
      `with job as (select * from json_populate_recordset(null::docket.schedules, $1)),
       retired as (delete from docket.schedules where name not in (select name from job))
       insert into docket.schedules as known (name, description, timing, irreversible, next_run_at)
       select name, description, timing, irreversible, next_run_at from job order by name
       on conflict (name) do update
       set description = excluded.description, timing = excluded.timing, irreversible = excluded.irreversible,
           next_run_at = case when known.timing = excluded.timing then known.next_run_at else excluded.next_run_at end`,
      [JSON.stringify(rows)],
    );
  }

  /** Nothing if the job is on hold after a restore, or is paused with no run requested. */
  async begin(job: Scheduled): Promise<{ paused: boolean } | undefined> {
    const [begun] = await this.core.db.prepared<{ paused: boolean }>(
      `update docket.schedules set last_started_at = now(), next_run_at = $2, run_requested = false
       where name = $1 and (run_requested or not paused) and ${NOT_HELD} returning paused, ${WITHOUT_FSYNC}`,
      [job.name, this.nextRunOf(job)],
    );
    return begun;
  }

  /** The jobs that are paused, or on hold after a restore. */
  barred(): Promise<{ name: string; held: boolean }[]> {
    return this.core.db.prepared(
      `select name, not ${NOT_HELD} as held from docket.schedules where paused or not ${NOT_HELD}`,
    );
  }

  /** Returns whether the result differs from the last. */
  async finish(job: Scheduled, error: string | null): Promise<boolean> {
    const [run] = await this.core.db.prepared<{ differs: boolean; paused: boolean }>(
      `update docket.schedules after
       set last_error = $2, last_succeeded_at = case when $2::text is null then now() else after.last_succeeded_at end
       from docket.schedules before where after.name = $1 and before.name = $1
       returning before.last_error is distinct from $2 as differs, after.paused, ${WITHOUT_FSYNC}`,
      [job.name, error],
    );
    // Frequent polls that change nothing would keep every open console busy.
    if (run?.differs || run?.paused || typeof job.schedule === 'string')
      await announce(this.core.db, SCHEDULE_TOPIC, [job.name]);
    return run?.differs ?? false;
  }

  /** A job that is still running has not missed its next turn. */
  async extend(running: Scheduled[]): Promise<void> {
    if (running.length === 0) return;
    await this.core.db.run(
      `update docket.schedules set next_run_at = job.next from unnest($1::text[], $2::timestamptz[]) job(name, next)
       where schedules.name = job.name and next_run_at < now() returning ${WITHOUT_FSYNC}`,
      [running.map(({ name }) => name), running.map((job) => this.nextRunOf(job))],
    );
  }

  /** Jobs whose turn passed while Docket or Redis was down. */
  async missed(): Promise<string[]> {
    const rows = await this.core.db.prepared<{ name: string }>(
      `select name from docket.schedules 
       where (run_requested or (not paused and next_run_at < now() - interval '3 s')) and ${NOT_HELD}`,
    );
    return rows.map(({ name }) => name);
  }

  async concerns(): Promise<Concern[]> {
    return (await this.list()).flatMap(({ name, paused, nextRunAt, lastError, lastSucceededAt }): Concern[] => {
      const concern = (kind: string, state: string, since?: Date | null): Concern[] => [
        { kind, summary: `The schedule ${name} ${state}`, count: 1, since: since ?? null },
      ];
      if (paused) return concern('PAUSED_SCHEDULE', 'is paused', nextRunAt < new Date() ? nextRunAt : null);
      if (Date.now() - nextRunAt.getTime() > OVERDUE_MS) return concern('OVERDUE_SCHEDULE', 'is overdue', nextRunAt);
      return lastError ? concern('FAILING_SCHEDULE', 'is failing', lastSucceededAt) : [];
    });
  }

  private async change(name: string, column: 'paused' | 'run_requested', value: boolean): Promise<ScheduleRow | null> {
    await this.core.db.transaction(async (tx) => {
      if (!(await tx.run(`update docket.schedules set ${column} = $2 where name = $1`, [name, value]))) {
        throw Refusal.because('NOT_FOUND', 'There is no schedule with this name', ['name']);
      }
      await announce(tx, SCHEDULE_TOPIC, [name]);
    });
    return this.find(name);
  }

  private nextRunOf({ schedule }: Scheduled): Date {
    if (typeof schedule === 'number') return new Date(Date.now() + schedule * 1000);
    return CronExpressionParser.parse(schedule, { tz: this.core.settings.timeZone }).next().toDate();
  }
}
