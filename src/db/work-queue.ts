import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { announce, type Id } from './change-feed.js';
import type { Database } from './database.js';
import { loadMany } from './loaders.js';
import type { Sql } from './sql.js';

/** New values by column name. */
export type Changes = Record<string, unknown>;

/** The wait doubles after each failed attempt. */
export interface BackOff {
  firstSeconds: number;
  maxSeconds: number;
}

export function secondsToWait({ firstSeconds, maxSeconds }: BackOff, attempts: number): number {
  return Math.min(firstSeconds * 2 ** Math.max(attempts - 1, 0), maxSeconds);
}

export interface WorkQueueOptions {
  /** It needs `id`, `due_at timestamptz` (null: nothing to do), `lease uuid` and `attempt_count int`. */
  table: string;
  idType: 'uuid' | 'bigint';
  /** Announced whenever rows are settled. */
  topic?: string;
  leaseSeconds: number;
  backOff: BackOff;
  /** Without this, attempts never run out. */
  giveUp?: { afterAttempts: number; changes: (error: string) => Changes };
  /** Record failed attempts only, where successes are too many to be worth a row each. */
  quiet?: boolean;
}

export interface Lease<Row> {
  row: Row;
  /** The fencing token: only its holder can renew or settle. */
  token: string;
  attempt: number;
  startedAt: Date;
  /** The previous holder never settled, so its work may or may not have happened. */
  interrupted: boolean;
}

export type Outcome = { changes?: Changes } & (
  | { kind: 'done' }
  | { kind: 'retry'; error: string }
  /** Never retry. */
  | { kind: 'fail'; error: string }
  /** Later, without using an attempt. */
  | { kind: 'postpone'; seconds: number; error?: string }
);

export interface Settlement<Row> {
  lease: Lease<Row>;
  outcome: Outcome;
}

export interface Attempt {
  itemId: string;
  at: Date;
  /** Null for a success. */
  error: string | null;
}

interface Claim {
  /** A further condition on the table, whose parameters start at $4. */
  where?: string;
  values?: unknown[];
  orderBy?: string;
}

function assignments(changes: (Changes | undefined)[], source: string): string {
  const names = [...new Set(changes.flatMap((change) => Object.keys(change ?? {})))];
  const columns = names.map(pg.escapeIdentifier).join();
  return columns && `, (${columns}) = (select ${columns} from jsonb_populate_record(item, ${source}))`;
}

/** Claim, lease, back-off, attempt history and giving up, for every table whose rows lead to a call outside. */
export class WorkQueue<Row extends { id: Id }> {
  /** An item's history, oldest first. */
  readonly attemptsOf: (id: Id) => Promise<Attempt[]>;

  constructor(
    private readonly db: Database,
    private readonly options: WorkQueueOptions,
  ) {
    this.attemptsOf = loadMany<Attempt>({
      read: (ids) =>
        db.rows(
          `select item_id as "itemId", at, error from docket.attempts where queue = $1 and item_id = any($2) order by id`,
          [options.table, ids],
        ),
      keyOf: (attempt) => attempt.itemId,
    });
  }

  /** A lease is a due time in the future, so one that lapses is simply due again. */
  async claim(limit: number, { where = 'true', values = [], orderBy = 'due_at' }: Claim = {}): Promise<Lease<Row>[]> {
    const { table, leaseSeconds } = this.options;
    const token = randomUUID();
    const rows = await this.db.rows<Row & { attempt_count: number; interrupted: boolean }>(
      `with due as (
         select id, due_at, lease is not null as interrupted, row_number() over () as position
         from (select id, due_at, lease from ${table} where due_at <= now() and (${where})
               order by ${orderBy} limit $1 for no key update skip locked) locked
       ), lapsed as (
         insert into docket.attempts (queue, item_id, at, error)
         select '${table}', id, due_at - make_interval(secs => $3), 'The worker stopped before it finished'
         from due where interrupted
       ), claimed as (
         update ${table} item
         set lease = $2, due_at = now() + make_interval(secs => $3), attempt_count = item.attempt_count + 1
         from due where item.id = due.id returning item.*, due.interrupted, due.position as claim_position
       )
       select * from claimed order by claim_position`,
      [limit, token, leaseSeconds, ...values],
    );
    const startedAt = new Date();
    return rows.map((row) => ({ row, token, startedAt, attempt: row.attempt_count, interrupted: row.interrupted }));
  }

  /** Extends a lease and commits any changes. False means that it now belongs to someone else: stop. */
  async renew({ row, token }: Lease<Row>, changes: Changes = {}, sql: Sql = this.db): Promise<boolean> {
    const renewed = await sql.run(
      `update ${this.options.table} item set due_at = now() + make_interval(secs => $3) ${assignments([changes], '$4')}
       where id = $1 and lease = $2 and $4::jsonb is not null`,
      [row.id, token, this.options.leaseSeconds, JSON.stringify(changes)],
    );
    return renewed === 1;
  }

  /** Keeps a lease alive during long work. The signal aborts if the lease is lost. */
  async holding<Result>(lease: Lease<Row>, work: (lost: AbortSignal) => Promise<Result>): Promise<Result> {
    const lost = new AbortController();
    const abort = (): void => lost.abort(new Error('The lease was lost'));
    const renew = (): void => void this.renew(lease).then((held) => held || abort(), abort);
    const heartbeat = setInterval(renew, (this.options.leaseSeconds * 1000) / 3);
    return work(lost.signal).finally(() => clearInterval(heartbeat));
  }

  /** Ends the leases and returns the rows as they now are. A lease that was lost changes nothing and is left out. */
  async settle(settlements: Settlement<Row>[], tx?: Sql): Promise<Row[]> {
    if (settlements.length === 0) return [];
    const { table, idType, topic } = this.options;
    if (!tx && topic) return this.db.transaction((own) => this.settle(settlements, own));
    const verdicts = settlements.map((settlement) => this.verdictOn(settlement));
    const rows = await (tx ?? this.db).rows<Row>(
      `with verdict as (
         select * from jsonb_to_recordset($1) as v(
           id ${idType}, lease uuid, wait float8, refund int, changes jsonb, at timestamptz, error text, recorded bool)
       ), settled as (
         update ${table} item
         set lease = null, due_at = now() + make_interval(secs => verdict.wait),
             attempt_count = item.attempt_count - verdict.refund
             ${assignments(
               verdicts.map(({ changes }) => changes),
               'verdict.changes',
             )}
         from verdict where item.id = verdict.id and item.lease = verdict.lease returning item.*
       ), recorded as (
         insert into docket.attempts (queue, item_id, at, error)
         select '${table}', id, verdict.at, verdict.error from verdict join settled using (id) where verdict.recorded
       )
       select * from settled`,
      [JSON.stringify(verdicts)],
    );
    if (tx && topic)
      await announce(
        tx,
        topic,
        rows.map(({ id }) => id),
      );
    return rows;
  }

  /** Drops the history of rows that are being deleted. */
  async forget(sql: Sql, ids: Id[]): Promise<void> {
    await sql.run('delete from docket.attempts where queue = $1 and item_id = any($2)', [this.options.table, ids]);
  }

  private verdictOn({ lease, outcome }: Settlement<Row>): Changes & { changes: Changes } {
    const { backOff, giveUp, quiet } = this.options;
    const error = 'error' in outcome ? outcome.error?.toWellFormed().replaceAll('\0', '') : undefined;
    const verdict = {
      id: lease.row.id,
      lease: lease.token,
      at: lease.startedAt,
      error,
      recorded: error !== undefined || (outcome.kind === 'done' && !quiet),
      refund: outcome.kind === 'postpone' ? 1 : 0,
      changes: outcome.changes ?? {},
    };
    if (outcome.kind === 'postpone') return { ...verdict, wait: outcome.seconds };
    if (outcome.kind !== 'retry') return verdict;
    if (giveUp && lease.attempt >= giveUp.afterAttempts) {
      return { ...verdict, changes: { ...verdict.changes, ...giveUp.changes(outcome.error) } };
    }
    return { ...verdict, wait: secondsToWait(backOff, lease.attempt) };
  }
}
