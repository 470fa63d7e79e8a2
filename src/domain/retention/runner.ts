import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Sql, Transaction } from '../../db/sql.js';
import type { RetentionRunRow, RuleOutcome } from '../../entities/retention.js';
import { describeError, sqlStateOf } from '../../support/errors.js';
import type { Core } from '../area.js';
import { Parameters } from '../records/record-sql.js';
import type { Service } from '../records/service.js';
import { referrersFirst, type Table } from '../records/table.js';
import type { BankHolidays } from './bank-holidays.js';
import { anchoredBefore } from './conditions.js';
import type { RetentionRule } from './rule.js';
import type { RetentionRuns } from './runs.js';
import { Sweep } from './sweep.js';

interface Brake {
  check: (sql: Sql) => Promise<void>;
  stopped: () => boolean;
}

/** Carries out queued runs, one at a time across all instances. A run cut short by a crash is taken up again. */
export class RetentionRunner {
  /** Keeps callers from each holding a connection while they wait for the lock. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly core: Core,
    private readonly service: Service,
    private readonly runs: RetentionRuns,
    private readonly holidays: BankHolidays,
  ) {}

  /** Returns early if deletion is halted meanwhile, leaving the run to be taken up again. */
  async finishRuns(signal?: AbortSignal): Promise<void> {
    const { db } = this.core;
    // An operator can run the job once while it is paused, so only a new halt counts.
    const overridden = await this.runs.halt(db);
    let halted = false;
    const brake: Brake = {
      check: async (sql) => void (halted ||= ![null, overridden].includes(await this.runs.halt(sql))),
      stopped: () => halted || signal?.aborted === true,
    };
    const finishOldest = async (): Promise<void> => {
      const run = await this.runs.oldestUnfinished();
      if (run) await this.carryOut(run, brake);
    };
    while (!brake.stopped() && (await this.runs.oldestUnfinished())) {
      await this.inTurn(() => db.exclusively('retention', finishOldest));
    }
  }

  private async carryOut(run: RetentionRunRow, { check, stopped }: Brake): Promise<void> {
    const { db, log } = this.core;
    await Promise.all([this.holidays.load(), this.service.refresh()]);
    const steps = referrersFirst(this.service.tables).flatMap((table) => {
      const rules = run.onlyRule ? [run.onlyRule].filter((rule) => rule.table === table.name) : table.rules;
      return rules.map((rule) => ({ table, outcome: resumedOutcome(rule, run.outcomes) }));
    });
    const outcomes = steps.map(({ outcome }) => outcome);

    const save = async (sql: Sql, rows: number): Promise<void> => {
      await check(sql);
      await this.runs.save(sql, run.id, 'RUNNING', outcomes, rows);
    };

    for (const { table, outcome } of steps) {
      await save(db, 0);
      await this.apply(table, outcome, save, stopped).catch((error: unknown) => {
        // Without an answer from Postgres the run is left unfinished, to be taken up again.
        if (!sqlStateOf(error)) throw error;
        outcome.error = describeError(error);
      });
      if (stopped()) return;
    }

    const failures = outcomes.filter(({ error }) => error !== null);
    await this.runs.save(db, run.id, failures.length > 0 ? 'FAILED' : 'SUCCEEDED', outcomes);
    for (const { rule, error } of failures)
      log.error({ run: run.id, rule, error }, 'A retention rule left expired records');
  }

  private async apply(
    table: Table,
    outcome: RuleOutcome,
    save: (tx: Transaction, rows: number) => Promise<void>,
    stopped: () => boolean,
  ): Promise<void> {
    const { clock } = this.service.resources;
    const { rule, rowsDeleted: earlier } = outcome;
    const today = clock.zone.today();
    const [cutoff, uncertainCutoff] = [clock.deletableBefore(rule, today), clock.expiredBefore(rule, today)];
    const onDeleted = (tx: Transaction, rows: number): Promise<void> => {
      outcome.rowsDeleted = earlier + sweep.deleted + rows;
      return save(tx, rows);
    };
    const sweep: Sweep = new Sweep(this.core.db, { table, rule, cutoff, onDeleted, stopped });
    outcome.rowsBlocked = await sweep.run().finally(() => (outcome.rowsDeleted = earlier + sweep.deleted));
    if (cutoff !== uncertainCutoff) outcome.rowsHeld = await this.countBetween(table, rule, cutoff, uncertainCutoff);

    const reasons = [
      outcome.rowsBlocked > 0 && `Blocked by a foreign key, a trigger or a lock: ${outcome.rowsBlocked}.`,
      outcome.rowsHeld > 0 && `Held until the bank holidays that they depend on are known: ${outcome.rowsHeld}.`,
    ];
    outcome.error = reasons.filter(Boolean).join(' ') || null;
  }

  private async countBetween(table: Table, rule: RetentionRule, from: string, to: string): Promise<number> {
    const parameters = new Parameters();
    const between = `${anchoredBefore(rule, to, parameters)} and not ${anchoredBefore(rule, from, parameters)}`;
    return (
      await this.core.db.one<{ count: number }>(
        `select count(*) from ${table.sqlName} t where ${between}`,
        parameters.values,
      )
    ).count;
  }
}

/** The rules are always today's, since the configuration may have changed while the run waited. */
function resumedOutcome(rule: RetentionRule, earlier: RuleOutcome[]): RuleOutcome {
  const rowsDeleted = earlier.find((outcome) => isDeepStrictEqual(outcome.rule, rule))?.rowsDeleted ?? 0;
  return { rule, rowsDeleted, rowsBlocked: 0, rowsHeld: 0, error: null };
}
