import { z } from 'zod';
import { readPage, type Page, type PageRequest } from '../../db/paging.js';
import { Refusal } from '../../support/errors.js';
import { demand, type Actor } from '../access/actor.js';
import type { AuditLog } from '../access/audit-log.js';
import { refuseUnknownColumns } from './column-values.js';
import { filterCondition, lookupColumn, type RecordFilter } from './record-filter.js';
import { afterCondition, Parameters } from './record-sql.js';
import { explainFilter, explainKey } from './refusals.js';
import type { SavedRecord } from './saved-record.js';
import type { Service } from './service.js';
import type { TableStore } from './table-store.js';
import type { Column, Table } from './table.js';

/** A condition on row `t`. */
export type Condition = (table: Table, parameters: Parameters) => string;

export interface Sizes {
  tableBytes: number;
  tableSize: string;
  databaseName: string;
  databaseBytes: number;
  databaseSize: string;
}

const FIRST_CHUNK_ROWS = 20;
const MAX_CHUNK_ROWS = 1000;
const CHUNK_BYTES = 2_000_000;
/** A chunk is sized by the one before it, whose rows may have been far smaller. */
const MAX_CHUNK_BYTES = 4 * CHUNK_BYTES;

export function keyColumnOf({ key, name }: Table): Column {
  if (key) return key;
  throw Refusal.because('INVALID', `${name} has no single-column primary key, so its records have no keys`, ['key']);
}

export async function findByKey(store: TableStore, key: string): Promise<SavedRecord | null> {
  try {
    return (await store.find(keyColumnOf(store.table), key, 1))[0] ?? null;
  } catch (error) {
    throw explainKey(error, store.table);
  }
}

export class RecordReader {
  constructor(
    private readonly service: Service,
    private readonly audit: AuditLog,
  ) {}

  get(actor: Actor, table: string, key: string): Promise<SavedRecord | null> {
    const find = (): Promise<SavedRecord | null> => this.service.use(actor, table, (store) => findByKey(store, key));
    return this.open(actor, table, find, (record) => (record ? [record] : []));
  }

  /** In primary key order. */
  page(actor: Actor, table: string, filter: RecordFilter, request: PageRequest): Promise<Page<SavedRecord>> {
    const read = (): Promise<Page<SavedRecord>> =>
      pageOf(
        request,
        (after, limit) => this.matching(actor, table, filter, after, limit),
        () => this.count(actor, table, filter),
      );
    return this.open(actor, table, read, ({ nodes }) => nodes);
  }

  /** For lists that show no contents, and so need no more than RETENTION_READ. */
  pageWhere(actor: Actor, table: string, condition: Condition, request: PageRequest): Promise<Page<SavedRecord>> {
    return pageOf(
      request,
      (after, limit) => this.service.use(actor, table, (store) => select(store, condition, after, limit)),
      () => this.countWhere(actor, table, condition),
    );
  }

  /** The first matching rows and, if there may be more, the rest in chunks. No connection is held between chunks. */
  async all(
    actor: Actor,
    table: string,
    filter: RecordFilter,
  ): Promise<{ first: SavedRecord[]; rest?: AsyncIterable<SavedRecord[]> }> {
    demand(actor, 'RECORDS_READ');
    const first = await this.matching(actor, table, filter, undefined, FIRST_CHUNK_ROWS);
    return {
      first,
      rest: first.length === FIRST_CHUNK_ROWS ? this.chunksAfter(first, actor, table, filter) : undefined,
    };
  }

  count(actor: Actor, table: string, filter: RecordFilter): Promise<number> {
    return this.countWhere(actor, table, (current, parameters) => filterCondition(current, filter, parameters));
  }

  checkColumns(actor: Actor, table: string, names: string[]): Promise<void> {
    return this.service.use(actor, table, (store) => Promise.resolve(refuseUnknownColumns(store.table, names)));
  }

  /** With indexes. */
  sizes(actor: Actor, table: string): Promise<Sizes> {
    return this.service.resources.untimed.one<Sizes>(
      `select own as "tableBytes", pg_size_pretty(own) as "tableSize", current_database() as "databaseName",
              whole as "databaseBytes", pg_size_pretty(whole) as "databaseSize"
       from pg_total_relation_size($1) own, pg_database_size(current_database()) whole`,
      [this.service.table(actor, table).sqlName],
    );
  }

  /** A form's server reads freely. Staff read through the audit log, which names the rows but no value searched for. */
  private open<Result>(
    actor: Actor,
    table: string,
    read: () => Promise<Result>,
    opened: (result: Result) => SavedRecord[],
  ): Promise<Result> {
    if (actor.permissions.has('RECORDS_READ')) return read();
    demand(actor, actor.kind === 'staff' ? 'PERSONAL_DATA_READ' : 'RECORDS_READ');
    const subjectOf = (result: Result): string =>
      `table: ${table}, keys: ${opened(result)
        .map(({ key }) => key)
        .join(' ')}`;
    return this.audit.record(actor, 'recordOpen', null, read, subjectOf);
  }

  private matching(
    actor: Actor,
    table: string,
    filter: RecordFilter,
    after: string[] | undefined,
    limit: number,
  ): Promise<SavedRecord[]> {
    return this.service.use(actor, table, (store) => {
      const { where, state, range, withValue } = filter;
      const column = where && lookupColumn(store.table, where.column);
      if (where && column?.indexed && !(after ?? state ?? range ?? withValue)) {
        return store.find(column, where.value, limit).catch(refuseFilter);
      }
      return select(store, (current, parameters) => filterCondition(current, filter, parameters), after, limit);
    });
  }

  private async *chunksAfter(
    chunk: SavedRecord[],
    actor: Actor,
    table: string,
    filter: RecordFilter,
  ): AsyncIterable<SavedRecord[]> {
    const condition: Condition = (current, parameters) => filterCondition(current, filter, parameters);
    for (;;) {
      const bytes = chunk.reduce((sum, { size }) => sum + size, 0);
      const limit = Math.min(Math.ceil((chunk.length * CHUNK_BYTES) / bytes), MAX_CHUNK_ROWS);
      const after = chunk.at(-1)?.position;
      chunk = await this.service.use(actor, table, (store) => select(store, condition, after, limit, MAX_CHUNK_BYTES));
      if (chunk.length === 0) return;
      yield chunk;
    }
  }

  private countWhere(actor: Actor, table: string, condition: Condition): Promise<number> {
    return this.service.use(actor, table, async (store) => {
      const parameters = new Parameters();
      const text = `select count(*) from ${store.table.sqlName} t where ${condition(store.table, parameters)}`;
      return (await this.service.resources.untimed.one<{ count: number }>(text, parameters.values).catch(refuseFilter))
        .count;
    });
  }
}

const position = z.array(z.string()).min(1);

function pageOf(
  request: PageRequest,
  read: (after: string[] | undefined, limit: number) => Promise<SavedRecord[]>,
  count: () => Promise<number>,
): Promise<Page<SavedRecord>> {
  return readPage(request, { key: position, keyOf: (record) => record.position, read, count });
}

function select(
  store: TableStore,
  condition: Condition,
  after: string[] | undefined,
  limit: number,
  maxBytes?: number,
): Promise<SavedRecord[]> {
  const parameters = new Parameters();
  const conditions = [`(${condition(store.table, parameters)})`];
  if (after) conditions.push(afterCondition(store.table, after, parameters));
  return store.select(conditions.join(' and '), parameters.values, limit, maxBytes).catch(refuseFilter);
}

function refuseFilter(error: unknown): never {
  throw explainFilter(error);
}
