import { announce, nudge } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { purgeOlderThan } from '../../db/in-batches.js';
import { loadEntity } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Sql } from '../../db/sql.js';
import {
  RetentionRunEntity,
  type RetentionRunRow,
  type RetentionRunStatus,
  type RetentionRunTrigger,
  type RuleOutcome,
} from '../../entities/retention.js';
import type { Backlog, Concern, Core, Throughput } from '../area.js';
import type { RetentionRule } from './rule.js';

export const DELETE_JOB = 'retention-delete';
const TOPIC = 'retention-run';

/** The record of each run, from the request to the result. It holds counts, and nothing about any row. */
export class RetentionRuns {
  readonly find: (id: string) => Promise<RetentionRunRow | null>;
  readonly follower: Follower<RetentionRunRow>;

  constructor(private readonly core: Core) {
    this.find = loadEntity(core.db, RetentionRunEntity);
    this.follower = new Follower(core.changes, TOPIC, this.find);
  }

  list(page: PageRequest, status?: RetentionRunStatus | null): Promise<Page<RetentionRunRow>> {
    return pageEntities(this.core.db, RetentionRunEntity, page, { by: 'position', where: { status } });
  }

  /** Returns the run's id. Requests for all the rules share a run that has yet to start. */
  queue(trigger: `${RetentionRunTrigger}`, onlyRule?: RetentionRule): Promise<string> {
    return this.core.db.transaction(async (tx) => {
      const { id } = await tx.one<{ id: string }>(
        `insert into docket.retention_runs (trigger, only_rule) values ($1, $2)
         on conflict (status) where status = 'QUEUED' and only_rule is null do update set status = 'QUEUED' returning id`,
        [trigger, onlyRule],
      );
      await announce(tx, TOPIC, [id]);
      await nudge(tx, DELETE_JOB);
      return id;
    });
  }

  oldestUnfinished(): Promise<RetentionRunRow | null> {
    return this.core.db.entities.findOne(RetentionRunEntity, { finishedAt: null }, { orderBy: { position: 'asc' } });
  }

  /** Why nothing should be deleted now, if there is a reason. */
  async halt(sql: Sql): Promise<string | null> {
    const { restored, paused } = await sql.one<{ restored: boolean; paused: boolean }>(
      `select exists (select from docket.restore_hold) as restored,
              exists (select from docket.schedules where name = $1 and paused) as paused`,
      [DELETE_JOB],
    );
    if (restored) return 'The database was restored, so deletion is on hold';
    return paused ? `Deletion is paused: resume the schedule ${DELETE_JOB}` : null;
  }

  async save(
    sql: Sql,
    id: string,
    status: `${RetentionRunStatus}`,
    outcomes: RuleOutcome[],
    newlyDeleted = 0,
  ): Promise<void> {
    await sql.run(
      `update docket.retention_runs
       set status = $2, outcomes = $3, rows_deleted = rows_deleted + $4, started_at = coalesce(started_at, now()),
           finished_at = case when $2 <> 'RUNNING' then now() end
       where id = $1`,
      [id, status, JSON.stringify(outcomes), newlyDeleted],
    );
    await announce(sql, TOPIC, [id]);
  }

  purge(signal: AbortSignal): Promise<number> {
    return purgeOlderThan(
      this.core.db,
      'docket.retention_runs',
      'finished_at',
      this.core.settings.retention.runDays,
      signal,
    );
  }

  /** Failures since the last run that applied every rule cleanly. */
  async concerns(): Promise<Concern[]> {
    const { count, since } = await this.core.db.one<{ count: number; since: Date | null }>(
      `select count(*), min(finished_at) as since from docket.retention_runs where status = 'FAILED' and position > (
         select coalesce(max(position), 0) from docket.retention_runs where status = 'SUCCEEDED' and only_rule is null)`,
    );
    const summary = `${count} retention ${count === 1 ? 'run has' : 'runs have'} left expired records in place`;
    return count > 0 ? [{ kind: 'FAILED_RETENTION', summary, count, since }] : [];
  }

  backlog(): Promise<Backlog> {
    return this.core.db.one<Backlog>(
      `select 'Retention runs' as name, count(*), min(created_at) as "oldestAt" from docket.retention_runs where finished_at is null`,
    );
  }

  async throughput(since: Date): Promise<Throughput> {
    const hours = await this.core.db.rows<{ hour: Date; count: number }>(
      `select date_trunc('hour', finished_at, 'UTC') as hour, sum(rows_deleted)::bigint as count
       from docket.retention_runs where finished_at >= $1 group by 1 order by 1`,
      [since],
    );
    return { name: 'Expired records deleted', hours };
  }
}
