import { isDeepStrictEqual } from 'node:util';
import { Pool } from '../../db/pool.js';
import { Denied, Refusal, sqlStateOf } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import { bundledHolidays } from '../retention/bundled-holidays.js';
import { BusinessDays } from '../retention/calendar.js';
import { Zone } from '../retention/days.js';
import { RetentionClock } from '../retention/retention-clock.js';
import { checkConfig, readTables } from './catalog.js';
import { UnknownColumn } from './column-values.js';
import { explainTimeout } from './refusals.js';
import { readServiceConfig, type ServiceConfig } from './service-config.js';
import { ServiceMigrations } from './service-migrations.js';
import { TableStore, type StoreResources } from './table-store.js';
import type { Table } from './table.js';

/** A prepared statement's columns have changed, or one that it names is gone or has another type. */
const STRUCTURE_CHANGED = ['0A000', '42703', '42804', '42883'];

export const mayUse = (actor: Actor, table: string): boolean => actor.tables?.includes(table) ?? true;

/** The configured service: its tables, kept in step with the database. It has none when SERVICE_NAME is unset. */
export class Service {
  readonly resources: StoreResources;
  config: ServiceConfig = { file: '', tables: [], rules: [] };
  private stores = new Map<string, TableStore>();
  private refreshing?: Promise<void>;

  constructor(private readonly core: Core) {
    const { settings, log, db } = core;
    const businessDays = new BusinessDays(bundledHolidays(settings.retention.holidays.division));
    this.resources = {
      timed: new Pool(settings, log, { statement_timeout: settings.records.queryTimeoutMs }),
      untimed: db,
      clock: new RetentionClock(new Zone(settings.timeZone), businessDays),
      listeners: [],
    };
  }

  /** Includes any that only a retention rule names. */
  get tables(): Table[] {
    return [...this.stores.values()].map(({ table }) => table);
  }

  async start(): Promise<void> {
    const { records, retention } = this.core.settings;
    if (records.serviceFolder) this.config = await readServiceConfig(records.serviceFolder, retention.defaultDays);
  }

  /** For a server only: a command would apply a migration that is half written, or has just been rolled back. */
  async migrateAndCheck(): Promise<void> {
    const { settings, log, db } = this.core;
    const { serviceFolder, latestMigration } = settings.records;
    if (!serviceFolder) return;
    const applied = await new ServiceMigrations(serviceFolder, db).migrate(latestMigration);
    if (applied.length > 0) log.info({ applied }, "Ran the service's migrations");
    await this.refresh();
    checkConfig(this.config, this.tables);
  }

  stop(): Promise<void> {
    return this.resources.timed.close();
  }

  refresh(): Promise<void> {
    return (this.refreshing ??= this.readStructure().finally(() => (this.refreshing = undefined)));
  }

  table(actor: Actor, name: string): Table {
    return this.store(actor, name).table;
  }

  /** Does the work on a table that the actor may use, and once more if the table has changed under it. */
  async use<Result>(actor: Actor, name: string, work: (store: TableStore) => Promise<Result>): Promise<Result> {
    const store = this.store(actor, name);
    try {
      return await work(store);
    } catch (error) {
      const outdated = STRUCTURE_CHANGED.includes(sqlStateOf(error) ?? '');
      if (!outdated && !(error instanceof UnknownColumn)) throw explainTimeout(error);
      await this.refresh();
      // A column added and dropped again leaves the structure as it was, but not the prepared statements.
      if (outdated && this.stores.get(name) === store)
        this.stores.set(name, new TableStore(store.table, this.resources));
      return work(this.store(actor, name)).catch((again: unknown) => {
        throw explainTimeout(again);
      });
    }
  }

  private store(actor: Actor, name: string): TableStore {
    if (!mayUse(actor, name)) throw new Denied('FORBIDDEN', `This key is limited to ${actor.tables?.join(', ')}`);
    const store = this.stores.get(name);
    if (store?.table.served) return store;
    if (!this.config.file)
      throw Refusal.because('NOT_CONFIGURED', 'Saved records are off: set SERVICE_NAME', ['table']);
    throw Refusal.because('NOT_FOUND', 'The service has no table with this name', ['table']);
  }

  private async readStructure(): Promise<void> {
    if (!this.config.file) return;
    for (const table of await readTables(this.core.db, this.config)) {
      const unchanged = isDeepStrictEqual(this.stores.get(table.name)?.table.structure, table.structure);
      if (!unchanged) this.stores.set(table.name, new TableStore(table, this.resources));
    }
  }
}
