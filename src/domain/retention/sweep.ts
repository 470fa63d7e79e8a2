import type { Pool } from '../../db/pool.js';
import type { Transaction } from '../../db/sql.js';
import { sqlStateOf } from '../../support/errors.js';
import { byHalves } from '../../support/halving.js';
import { Parameters } from '../records/record-sql.js';
import type { Table } from '../records/table.js';
import { anchoredBefore } from './conditions.js';
import type { RetentionRule } from './rule.js';

/** Up to this many rows are found by the planner's best means, such as the anchor's index, and deleted together. */
const FEW_ROWS = 1000;
const FIRST_BATCH_PAGES = 16;
const BATCH_MS = 40;
const MAX_BATCH_ROWS = 15_000;
const ASSUMED_ROWS_PER_PAGE = 50;
/** A batch holds its own locks while it waits, so only a row on its own waits long. */
const LOCK_WAIT = { batch: '100ms', row: '5s' };
/** A constraint, a trigger, a deadlock or a lock: trouble that may lie with a single row. */
const isRowTrouble = (error: unknown): boolean => /^(23|P0|40|55P03)/.test(sqlStateOf(error) ?? '');
/** Pages left for a checkpoint to write all at once would hold up every commit, for a third of a second or so. */
const WRITE_AS_IT_GOES = `set local backend_flush_after = '2MB'`;

export interface SweepOrder {
  table: Table;
  rule: RetentionRule;
  cutoff: string;
  /** Runs in the transaction of each batch that deleted something. */
  onDeleted: (tx: Transaction, rows: number) => Promise<void>;
  stopped: () => boolean;
}

/**
 * Deletes one rule's expired rows in short transactions. Each tests the rule itself, so a row that is updated out of
 * scope meanwhile survives.
 */
export class Sweep {
  deleted = 0;
  private readonly parameters = new Parameters();
  private readonly expired: string;
  private leftRows = false;

  constructor(
    private readonly db: Pool,
    private readonly order: SweepOrder,
  ) {
    this.expired = anchoredBefore(order.rule, order.cutoff, this.parameters);
  }

  /** Returns the number of expired rows that could not be deleted. */
  async run(): Promise<number> {
    const { table } = this.order;
    const few = await this.locate(`${this.deletable(this.expired)} limit ${FEW_ROWS + 1}`);
    await (few.length > FEW_ROWS ? this.walkTable() : this.deleteByHalves(few));
    // A trigger can keep a row without raising an error.
    const { referrers, hasTriggers } = table.structure;
    if (!this.leftRows && referrers.length === 0 && !hasTriggers) return 0;
    const text = `select count(*) from ${table.sqlName} t where ${this.expired}`;
    return (await this.db.one<{ count: number }>(text, this.parameters.values)).count;
  }

  /** Takes a range of pages at a time. That reads each page once, as a plain DELETE would, and needs no key or index. */
  private async walkTable(): Promise<void> {
    const { tablePages, rowsPerPage } = await this.db.one<{ tablePages: number; rowsPerPage: number | null }>(
      `select pg_relation_size(oid) / current_setting('block_size')::int as "tablePages",
              case when reltuples > 0 then reltuples / relpages end as "rowsPerPage"
       from pg_class where oid = $1::regclass`,
      [this.order.table.sqlName],
    );
    const maxPages = MAX_BATCH_ROWS / (rowsPerPage ?? ASSUMED_ROWS_PER_PAGE);
    for (let start = 0, pages = FIRST_BATCH_PAGES; start < tablePages && !this.order.stopped();) {
      const startedAt = performance.now();
      // The last range is open, to take in rows that an update has moved to new pages.
      const end = start + pages < tablePages ? `and t.ctid < '(${start + pages},0)'` : '';
      await this.deleteAt(`t.ctid >= '(${start},0)' ${end}`);
      start += pages;
      const fitting = (pages * BATCH_MS) / (performance.now() - startedAt);
      pages = Math.ceil(Math.min(Math.max(fitting, FIRST_BATCH_PAGES), pages * 8, maxPages));
    }
  }

  private async deleteAt(place: string): Promise<void> {
    try {
      await this.delete(place, LOCK_WAIT.batch);
    } catch (error) {
      if (!isRowTrouble(error)) throw error;
      await this.deleteByHalves(await this.locate(this.deletableAt(place)));
    }
  }

  private async locate(source: string): Promise<string[]> {
    return (await this.db.rows<{ ctid: string }>(`select t.ctid from ${source}`, this.parameters.values)).map(
      ({ ctid }) => ctid,
    );
  }

  /** Narrows a failing batch down to the rows at fault, and deletes the rest. */
  private async deleteByHalves(rows: string[]): Promise<void> {
    const deletePart = async (part: string[]): Promise<void> => {
      if (this.order.stopped()) return;
      await this.delete(`t.ctid = any('{"${part.join('","')}"}')`, part.length === 1 ? LOCK_WAIT.row : LOCK_WAIT.batch);
    };
    if ((await byHalves(rows, deletePart, isRowTrouble)).length > 0) this.leftRows = true;
  }

  private async delete(place: string, lockWait: string): Promise<void> {
    this.deleted += await this.db.transaction(async (tx) => {
      await tx.run(`set local lock_timeout = '${lockWait}'; ${WRITE_AS_IT_GOES}`);
      const rows = await tx.run(`delete from ${this.deletableAt(place)}`, this.parameters.values);
      if (rows > 0) await this.order.onDeleted(tx, rows);
      return rows;
    });
  }

  /** "is true" keeps the planner off the anchor's index, which each batch would scan from its start. */
  private deletableAt(place: string): string {
    return this.deletable(`${place} and ${this.expired} is true`);
  }

  private deletable(condition: string): string {
    const { sqlName, unreferenced } = this.order.table;
    return `${sqlName} t where ${condition} and ${unreferenced}`;
  }
}
