import type { Sql } from '../../db/sql.js';
import type { Actor } from '../access/actor.js';
import type { Access } from '../access/index.js';
import type { Area, Concern, Core, Holding, SearchHit } from '../area.js';
import { eraseHoldings, findHoldings } from './erasure.js';
import { RecordReader } from './record-reader.js';
import { RecordWriter } from './record-writer.js';
import { mayUse, Service } from './service.js';
import { submittedKeys } from './submitted.js';
import type { SubmissionListener } from './table-store.js';
import type { Table } from './table.js';

/** The rows that a service's forms save, in the service's own tables. */
export class Records implements Area {
  readonly service: Service;
  readonly reader: RecordReader;
  readonly writer: RecordWriter;

  constructor(
    private readonly core: Core,
    { access }: { access: Access },
  ) {
    this.service = new Service(core);
    this.reader = new RecordReader(this.service, access.audit);
    this.writer = new RecordWriter(this.service);
  }

  get tableNames(): string[] {
    return this.service.config.tables.map(({ name }) => name);
  }

  start(): Promise<void> {
    return this.service.start();
  }

  stop(): Promise<void> {
    return this.service.stop();
  }

  /** The listener runs inside the transaction of each write that sets `submitted_at`, and can fail it. */
  onSubmitted(listener: SubmissionListener): void {
    this.service.resources.listeners.push(listener);
  }

  async submittedAmong(sql: Sql, name: string, keys: string[]): Promise<string[]> {
    const table = this.service.tables.find((known) => known.name === name);
    return table ? submittedKeys(sql, table, keys) : [];
  }

  /** Those that the actor may use, as they are now. */
  async tables(actor: Actor): Promise<Table[]> {
    await this.service.refresh();
    return this.service.tables.filter(({ name, served }) => served && mayUse(actor, name));
  }

  async unindexedColumns(): Promise<{ table: Table; column: string }[]> {
    await this.service.refresh();
    return this.service.tables.flatMap((table) => table.unindexedColumns.map((column) => ({ table, column })));
  }

  async concerns(): Promise<Concern[]> {
    const names = (await this.unindexedColumns()).map(({ table, column }) => `${table.name}.${column}`);
    const summary = `No index on ${names.join(', ')}: run "docket service indexes --create"`;
    return names.length > 0 ? [{ kind: 'MISSING_INDEXES', summary, count: names.length, since: null }] : [];
  }

  /** Tables by name. Records are never found by their contents, which would tell a viewer who has one. */
  search(text: string, actor: Actor): Promise<SearchHit[]> {
    const visible = actor.permissions.has('RETENTION_READ')
      ? this.tableNames.filter((name) => mayUse(actor, name))
      : [];
    const hits = visible.filter((name) => name.toLowerCase().includes(text.toLowerCase())).slice(0, 10);
    return Promise.resolve(hits.map((name) => ({ kind: 'RecordTable', id: name, title: `Saved records in ${name}` })));
  }

  async holdings(email: string): Promise<Holding[]> {
    await this.service.refresh();
    return findHoldings(this.core.db, this.service.tables, email);
  }

  async erase(email: string): Promise<void> {
    await this.service.refresh();
    await eraseHoldings(this.core.db, this.service.tables, email);
  }
}
