import type { FieldDef } from 'pg';
import { RawJson } from '../../support/raw-json.js';
import { type Day, formatDay, parseDay } from '../retention/days.js';
import type { RetentionClock } from '../retention/retention-clock.js';
import { covers } from '../retention/rule.js';
import { jsonWriter } from './column-json.js';
import { SUBMITTED_AT, type Table } from './table.js';

/** A row exactly as Postgres printed it: caller, version, position, then the table's columns. */
export type TextRow = (string | null)[];

const [VERSION, POSITION, FIRST_COLUMN] = [1, 2, 3];
/** No later day can be written as YYYY-MM-DD. */
const LAST_DAY = parseDay('9999-12-31');

interface ReturnedColumn {
  name: string;
  index: number;
  /** The member's quoted name and its colon. */
  label: string;
  toJson: (text: string) => string;
}

/** Where each column sits in one statement's answer. Taken from the answer, so a new column cannot upset it. */
export class RowLayout {
  readonly returned: ReturnedColumn[] = [];
  private readonly indexes = new Map<string, number>();

  constructor(
    readonly table: Table,
    private readonly fields: FieldDef[],
    readonly clock: RetentionClock,
  ) {
    for (const [index, { name, dataTypeID }] of fields.entries()) {
      if (index < FIRST_COLUMN) continue;
      this.indexes.set(name, index);
      if (!table.returns(name)) continue;
      this.returned.push({
        name,
        index,
        label: `${JSON.stringify(name)}:`,
        toJson: jsonWriter(dataTypeID, clock.zone),
      });
    }
  }

  fits(fields: FieldDef[]): boolean {
    const matches = ({ name, dataTypeID }: FieldDef, index: number): boolean =>
      name === fields[index]?.name && dataTypeID === fields[index].dataTypeID;
    return fields.length === this.fields.length && this.fields.every(matches);
  }

  text(row: TextRow, column: string): string | null {
    return row[this.indexes.get(column) ?? -1] ?? null;
  }

  /** Postgres prints times in Docket's zone. NaN where the column is empty or infinite. */
  day(row: TextRow, column: string): Day {
    return parseDay(this.text(row, column)?.slice(0, 'YYYY-MM-DD'.length) ?? '');
  }
}

/** One row of a service's table. Its JSON columns are passed on as text, never parsed. */
export class SavedRecord {
  constructor(
    private readonly layout: RowLayout,
    private readonly row: TextRow,
    private readonly shown?: string[],
  ) {}

  get table(): string {
    return this.layout.table.name;
  }

  get key(): string | null {
    const { key } = this.layout.table;
    return key ? this.layout.text(this.row, key.name) : null;
  }

  /** The transaction that last wrote the row, so that changes made behind Docket's back count too. */
  get version(): string {
    return String(this.row[VERSION]);
  }

  /** The row's place in the table's order, for fetching the rows after it. */
  get position(): string[] {
    const { key } = this;
    return key === null ? (JSON.parse(String(this.row[POSITION])) as string[]) : [key];
  }

  /** Null where the configuration does not reveal it. */
  get submitted(): boolean | null {
    const { table } = this.layout;
    return table.columns.has(SUBMITTED_AT) && table.configures(SUBMITTED_AT) ? this.hasSubmissionTime : null;
  }

  /** The earliest expiry date among the rules that cover the row. */
  get expiresAt(): string | null {
    const { table, clock } = this.layout;
    let earliest = Infinity;
    for (const rule of table.rules) {
      if (!covers(rule.filter, this.hasSubmissionTime)) continue;
      const anchor = this.layout.day(this.row, rule.anchor);
      if (Number.isFinite(anchor)) earliest = Math.min(earliest, clock.expiry(rule, anchor));
    }
    return earliest > LAST_DAY ? null : formatDay(earliest);
  }

  /** The configured columns, as a JSON object. */
  get data(): RawJson {
    return new RawJson(`{${this.members()}}`);
  }

  /** The same, without the braces. */
  members(): string {
    let json = '';
    for (const { name, index, label, toJson } of this.layout.returned) {
      if (this.shown && !this.shown.includes(name)) continue;
      const text = this.row[index] ?? null;
      json += `${json && ','}${label}${text === null ? 'null' : toJson(text)}`;
    }
    return json;
  }

  showingOnly(columns: string[]): SavedRecord {
    return new SavedRecord(this.layout, this.row, columns);
  }

  get size(): number {
    return this.row.reduce((sum, text) => sum + (text?.length ?? 0), 0);
  }

  private get hasSubmissionTime(): boolean {
    return this.layout.text(this.row, SUBMITTED_AT) !== null;
  }
}
