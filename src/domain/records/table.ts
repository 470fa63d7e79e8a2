import pg from 'pg';
import type { RetentionRule } from '../retention/rule.js';
import type { TableConfig } from './service-config.js';

export const SUBMITTED_AT = 'submitted_at';
export const UPDATED_AT = 'updated_at';
export const ALWAYS_RETURNED = ['id', 'created_at', UPDATED_AT];

const TIME_TYPES = ['timestamp with time zone', 'timestamp without time zone', 'date'];

export interface Column {
  name: string;
  /** Without a length, since a cast to varchar(255) would cut a longer value short instead of refusing it. */
  type: string;
  maxLength: number | null;
  /** Whether an index starts with this column. */
  indexed: boolean;
}

/** A table as the database has it. */
export interface TableStructure {
  id: string;
  name: string;
  sqlName: string;
  columns: Column[];
  primaryKey: string[];
  /** The columns of each constraint and unique index, by its name. */
  constraints: Record<string, string[]>;
  /** For each foreign key that would stop row `t` from being deleted: its table, and a query for the rows that do. */
  referrers: { id: string; query: string }[];
  hasTriggers: boolean;
}

export const quote = (name: string): string => pg.escapeIdentifier(name);

export function holdsTime(column: Column): boolean {
  return TIME_TYPES.includes(column.type);
}

/** A table's structure at one moment, together with what its configuration allows. */
export class Table {
  readonly name: string;
  readonly sqlName: string;
  readonly columns: ReadonlyMap<string, Column>;
  /** The primary key, if it is a single column. */
  readonly key: Column | undefined;
  readonly returnsAll: boolean;
  readonly lookups: string[];
  /** False for a table that only a retention rule names. */
  readonly served: boolean;
  private readonly returned: ReadonlySet<string>;
  private readonly ruleColumns: ReadonlySet<string>;

  constructor(
    readonly structure: TableStructure,
    config: TableConfig | undefined,
    readonly rules: RetentionRule[],
  ) {
    this.name = structure.name;
    this.sqlName = structure.sqlName;
    this.columns = new Map(structure.columns.map((column) => [column.name, column]));
    const [key, ...restOfKey] = structure.primaryKey;
    this.key = key && restOfKey.length === 0 ? this.columns.get(key) : undefined;
    this.returnsAll = config?.selectable.includes('*') ?? false;
    this.served = config !== undefined;
    this.lookups = config?.lookups ?? [];
    this.returned = new Set([...ALWAYS_RETURNED, ...(config?.selectable ?? [])]);
    this.ruleColumns = new Set(
      rules.flatMap((rule) => (rule.filter === 'all' ? rule.anchor : [rule.anchor, SUBMITTED_AT])),
    );
  }

  returns(column: string): boolean {
    return this.returnsAll || this.returned.has(column);
  }

  /** Whether the configuration names the column for any purpose, which lets callers filter on it. */
  configures(column: string): boolean {
    return this.returns(column) || this.lookups.includes(column) || this.ruleColumns.has(column);
  }

  /** A condition on row `t`: no foreign key stops it from being deleted. */
  get unreferenced(): string {
    return this.structure.referrers.map(({ query }) => `not exists (${query})`).join(' and ') || 'true';
  }

  /** What is returned, and what the key and expiry date are worked out from. */
  get columnsToRead(): Column[] {
    return this.structure.columns.filter(
      (column) => this.returns(column.name) || this.ruleColumns.has(column.name) || column === this.key,
    );
  }

  /** Look-up and anchor columns that can only be searched by reading the whole table. */
  get unindexedColumns(): string[] {
    const searched = new Set([...this.lookups, ...this.rules.map((rule) => rule.anchor)]);
    return [...searched].filter((name) => this.columns.get(name)?.indexed === false);
  }
}

/** Each table comes after those that refer to it, since deleting from them may free its rows. */
export function referrersFirst(tables: Table[]): Table[] {
  const unseen = new Map(tables.map((table) => [table.structure.id, table]));
  const withReferrers = ({ id }: { id: string }): Table[] => {
    const table = unseen.get(id);
    unseen.delete(id);
    return table ? [...table.structure.referrers.flatMap(withReferrers), table] : [];
  };
  return tables.flatMap(({ structure }) => withReferrers(structure));
}
