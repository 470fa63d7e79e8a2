import pLimit from 'p-limit';
import type { Pool } from '../../db/pool.js';
import type { Transaction } from '../../db/sql.js';
import { textColumns } from '../../db/text-array.js';
import type { RetentionClock } from '../retention/retention-clock.js';
import type { Change } from './column-values.js';
import { chunkSql, deleteSql, findSql, insertSql, pageSql, updateSql, type Sharing } from './record-sql.js';
import { RowLayout, SavedRecord } from './saved-record.js';
import { queryAsText, SharedStatement, type Statement, type TextResult } from './shared-statement.js';
import { SUBMITTED_AT, type Column, type Table } from './table.js';

export type SubmissionListener = (tx: Transaction, submitted: { table: string; keys: string[] }) => Promise<void>;

export interface StoreResources {
  /** Its statements end at REQUEST_TIMEOUT. */
  timed: Pool;
  untimed: Pool;
  clock: RetentionClock;
  listeners: SubmissionListener[];
}

type Found = SavedRecord[];

/** Each set of columns is a statement of its own, which every connection then remembers. */
const MAX_PREPARED_STATEMENTS = 200;
const MAX_WRITES_ALONE = 4;
/** While one shared write waits for the disk, Postgres can work on another. Reads gain more from larger batches. */
const [WRITE_LANES, READ_LANES] = [2, 1];

/** Runs the statements for one table, for as long as its structure stays the same. */
export class TableStore {
  private readonly statements = new Map<string, SharedStatement<Found>>();
  private readonly alone = pLimit(MAX_WRITES_ALONE);
  private layout?: RowLayout;

  constructor(
    readonly table: Table,
    private readonly resources: StoreResources,
  ) {}

  /** Shares its statement, so the column must have an index: each caller's search is a separate one. */
  find(column: Column, value: string, limit: number): Promise<Found> {
    return this.share(
      `find ${column.name}`,
      () => findSql(this.table, column),
      async (statement, callers) => this.byCaller(await queryAsText(this.resources.timed, statement), callers),
      READ_LANES,
    ).run([value, String(limit)]);
  }

  async select(condition: string, values: unknown[], limit: number, maxBytes?: number): Promise<Found> {
    const text = maxBytes ? chunkSql(this.table, condition, limit, maxBytes) : pageSql(this.table, condition, limit);
    return this.records(await queryAsText(this.resources.timed, { text, values }));
  }

  insert(change: Change): Promise<Found> {
    const { columns, texts } = change;
    const submits = this.submits(change);
    return this.share(
      `insert ${submits} ${shapeOf(change)}`,
      (sharing) => insertSql(this.table, columns, sharing),
      async (statement, callers) =>
        this.inserted(await this.write(statement, submits), callers).map((record) => [record]),
    ).run([null, ...texts]);
  }

  /** Inserts neighbours with the same columns together, and all of them or none. */
  insertAll(changes: Change[]): Promise<Found> {
    const runs: { shape: string; columns: Column[]; rows: Change[] }[] = [];
    for (const change of changes) {
      const shape = shapeOf(change);
      if (runs.at(-1)?.shape !== shape) runs.push({ shape, columns: change.columns, rows: [] });
      runs.at(-1)?.rows.push(change);
    }
    const insertRuns = async (tx: Transaction): Promise<Found> => {
      const inserted: Found[] = [];
      for (const { columns, rows } of runs) {
        const values = textColumns(rows.map(({ texts }) => [null, ...texts]));
        inserted.push(
          this.inserted(await queryAsText(tx, { text: insertSql(this.table, columns, 'alone'), values }), rows.length),
        );
      }
      await this.announceSubmitted(
        tx,
        inserted.flat().filter((_record, index) => this.submits(changes[index] as Change)),
      );
      return inserted.flat();
    };
    return this.alone(() => this.resources.timed.transaction(insertRuns));
  }

  /** Finds nothing if the row is missing or has another version. */
  update(keyColumn: Column, key: string, version: string | null, change: Change): Promise<Found> {
    const { columns, texts } = change;
    const submits = this.submits(change);
    return this.share(
      `update ${submits} ${shapeOf(change)}`,
      (sharing) => updateSql(this.table, keyColumn, columns, sharing),
      async (statement, callers) => this.byCaller(await this.write(statement, submits), callers),
    ).run([key, version, ...texts]);
  }

  /** Returns whether there was such a row. */
  async delete(keyColumn: Column, key: string): Promise<boolean> {
    const deleted = await this.share(
      'delete',
      (sharing) => deleteSql(this.table, keyColumn, sharing),
      async (statement, callers) => this.byCaller(await queryAsText(this.resources.untimed, statement), callers),
    ).run([key]);
    return deleted.length > 0;
  }

  private share(
    name: string,
    sql: (sharing: Sharing) => string,
    run: (statement: Statement, callers: number) => Promise<Found[]>,
    lanes = WRITE_LANES,
  ): SharedStatement<Found> {
    const known = this.statements.get(name);
    if (known) return known;
    const prepared = this.statements.size < MAX_PREPARED_STATEMENTS;
    const statement = new SharedStatement({ sql, run, alone: this.alone, prepared, lanes });
    if (prepared) this.statements.set(name, statement);
    return statement;
  }

  /** Only a submission pays for a transaction. */
  private write(statement: Statement, submits: boolean): Promise<TextResult> {
    if (!submits) return queryAsText(this.resources.timed, statement);
    return this.resources.timed.transaction(async (tx) => {
      const result = await queryAsText(tx, statement);
      await this.announceSubmitted(tx, this.records(result));
      return result;
    });
  }

  private submits({ columns, texts }: Change): boolean {
    return columns.some(({ name }, index) => name === SUBMITTED_AT && texts[index] !== null);
  }

  private async announceSubmitted(tx: Transaction, records: Found): Promise<void> {
    const keys = records.flatMap(({ key }) => key ?? []);
    if (keys.length === 0) return;
    for (const listener of this.resources.listeners) await listener(tx, { table: this.table.name, keys });
  }

  /** New rows are matched to their callers by position alone. */
  private inserted(result: TextResult, expected: number): Found {
    if (result.rows.length !== expected)
      throw new Error(`A trigger or rule on ${this.table.name} skipped inserted rows`);
    return this.records(result);
  }

  private records({ fields, rows }: TextResult): Found {
    if (!this.layout?.fits(fields)) this.layout = new RowLayout(this.table, fields, this.resources.clock);
    const { layout } = this;
    return rows.map((row) => new SavedRecord(layout, row));
  }

  private byCaller(result: TextResult, callers: number): Found[] {
    const found = new Array<null>(callers).fill(null).map((): Found => []);
    this.records(result).forEach((record, index) => found[Number(result.rows[index]?.[0]) - 1]?.push(record));
    return found;
  }
}

function shapeOf({ columns }: Change): string {
  return columns.map(({ name }) => name).join('\0');
}
