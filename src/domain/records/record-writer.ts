import { Refusal } from '../../support/errors.js';
import { demand, type Actor } from '../access/actor.js';
import { columnProblem, textFor, toChange, type Change, type ColumnValues } from './column-values.js';
import { findByKey, keyColumnOf } from './record-reader.js';
import { explainKey, explainWrite } from './refusals.js';
import type { SavedRecord } from './saved-record.js';
import type { Service } from './service.js';
import type { TableStore } from './table-store.js';
import { UPDATED_AT, type Table } from './table.js';

const NO_CHANGE: Change = { columns: [], texts: [] };

export class RecordWriter {
  /** The writes that wait their turn, for each record that has one under way. */
  private readonly queues = new Map<string, (() => void)[]>();

  constructor(private readonly service: Service) {}

  /** Creates all the records, or none. */
  create(actor: Actor, table: string, records: ColumnValues[]): Promise<SavedRecord[]> {
    demand(actor, 'RECORDS_WRITE');
    return this.service.use(actor, table, async (store) => {
      const changes = records.map((values) => toChange(store.table, values));
      const only = changes.length === 1 ? changes[0] : undefined;
      try {
        const created = await (only ? store.insert(only) : store.insertAll(changes));
        return created.map((record) => asSeenBy(actor, store.table, record));
      } catch (error) {
        throw await explainWrite(error, store.table, only ?? NO_CHANGE, this.service.resources.untimed);
      }
    });
  }

  /** Replaces the given columns. Returns null if there is no such record. */
  update(
    actor: Actor,
    table: string,
    key: string,
    values: ColumnValues,
    version: string | null = null,
  ): Promise<SavedRecord | null> {
    return this.inTurn(actor, table, key, async (store) => {
      const keyColumn = keyColumnOf(store.table);
      const change = toChange(store.table, values, [keyColumn.name, UPDATED_AT]);
      if (values.has(keyColumn.name) && textFor(keyColumn, values.get(keyColumn.name)?.text) !== key) {
        throw new Refusal([columnProblem('INVALID', keyColumn.name, 'is the key, and cannot be changed')]);
      }
      const write = async (): Promise<SavedRecord | undefined> => {
        try {
          return (await store.update(keyColumn, key, version, change))[0];
        } catch (error) {
          const explained = await explainWrite(error, store.table, change, this.service.resources.untimed);
          // Throws in turn if it was the key that Postgres could not read.
          if (explained instanceof Refusal) await findByKey(store, key);
          throw explained;
        }
      };

      let updated = await write();
      if (!updated) {
        const current = await findByKey(store, key);
        if (!current) return null;
        // A statement changes a row once, so another spelling of the same key may have taken this write's place.
        if (version === null) updated = await write();
        else throw Refusal.because('STALE_VERSION', 'The record has changed since that version was read', ['version']);
      }
      return updated ? asSeenBy(actor, store.table, updated) : null;
    });
  }

  /** Returns whether there was such a record. */
  delete(actor: Actor, table: string, key: string): Promise<boolean> {
    return this.inTurn(actor, table, key, (store) =>
      store.delete(keyColumnOf(store.table), key).catch((error: unknown) => {
        throw explainKey(error, store.table);
      }),
    );
  }

  /** Writes to one record happen in the order they arrived, even though they may use different statements. */
  private async inTurn<Result>(
    actor: Actor,
    table: string,
    key: string,
    write: (store: TableStore) => Promise<Result>,
  ): Promise<Result> {
    demand(actor, 'RECORDS_WRITE');
    const record = `${table}\0${key}`;
    const queue = this.queues.get(record);
    if (queue) await new Promise<void>((start) => queue.push(start));
    else this.queues.set(record, []);
    try {
      return await this.service.use(actor, table, write);
    } finally {
      const next = this.queues.get(record)?.shift();
      if (next) next();
      else this.queues.delete(record);
    }
  }
}

/** A key that may only write must not be able to read a record by updating it. */
function asSeenBy(actor: Actor, table: Table, record: SavedRecord): SavedRecord {
  return actor.permissions.has('RECORDS_READ') ? record : record.showingOnly(table.structure.primaryKey);
}
