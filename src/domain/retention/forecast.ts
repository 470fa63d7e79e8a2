import type { Page, PageRequest } from '../../db/paging.js';
import type { Sql } from '../../db/sql.js';
import { Refusal } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Records } from '../records/index.js';
import { Parameters, submissionCondition } from '../records/record-sql.js';
import type { SavedRecord } from '../records/saved-record.js';
import { mayUse } from '../records/service.js';
import { quote, type Table } from '../records/table.js';
import { anchoredBefore } from './conditions.js';
import { formatDay, type Day } from './days.js';
import type { RetentionClock } from './retention-clock.js';

export interface TablePreview {
  table: string;
  dueNow: number;
  upcoming: { date: string; count: number }[];
}

const MAX_DAYS_AHEAD = 366;

function checkDaysAhead(days: number, field: string): void {
  if (days >= 0 && days <= MAX_DAYS_AHEAD) return;
  throw Refusal.because('INVALID', `"${field}" must be from 0 to ${MAX_DAYS_AHEAD}`, [field]);
}

/** What retention is going to delete, by the cutoffs that it will use. */
export class Forecast {
  constructor(
    private readonly sql: Sql,
    private readonly records: Records,
    private readonly clock: RetentionClock,
  ) {}

  async preview(actor: Actor, daysAhead: number): Promise<TablePreview[]> {
    checkDaysAhead(daysAhead, 'days');
    const today = this.clock.zone.today();
    const days = Array.from({ length: daysAhead + 1 }, (_day, offset) => today + offset);
    const previews: TablePreview[] = [];
    for (const table of this.records.service.tables) {
      if (table.rules.length === 0 || !mayUse(actor, table.name)) continue;
      const counts = await this.countByDay(table, days);
      const [now, ...upcoming] = days.map((day, offset) => ({ date: formatDay(day), count: counts.get(offset) ?? 0 }));
      previews.push({ table: table.name, dueNow: now?.count ?? 0, upcoming });
    }
    return previews;
  }

  /** Records whose expiry date is at most so many days from today, overdue ones included. */
  expiring(actor: Actor, table: string, withinDays: number, page: PageRequest): Promise<Page<SavedRecord>> {
    checkDaysAhead(withinDays, 'withinDays');
    const goneBy = this.clock.zone.today() + withinDays + 1;
    const expires = ({ rules }: Table, parameters: Parameters): string =>
      rules.map((rule) => anchoredBefore(rule, this.clock.expiredBefore(rule, goneBy), parameters)).join(' or ') ||
      'false';
    return this.records.reader.pageWhere(actor, table, expires, page);
  }

  /** One pass over the table. A row counts once, on the first day that any rule would take it. */
  private async countByDay({ sqlName, rules }: Table, days: Day[]): Promise<Map<number, number>> {
    const parameters = new Parameters();
    const due: string[] = [];
    const offsets = rules.map((rule) => {
      const cutoffs = days.map((day) => this.clock.deletableBefore(rule, day));
      due.push(anchoredBefore(rule, cutoffs.at(-1) ?? '-infinity', parameters));
      const offset = `width_bucket(t.${quote(rule.anchor)}::timestamptz, ${parameters.add(cutoffs)}::timestamptz[])`;
      return `case when ${submissionCondition(rule.filter)} then ${offset} end`;
    });
    const rows = await this.sql.rows<{ day: number; count: number }>(
      `select least(${offsets.join(', ')}) as day, count(*) from ${sqlName} t where ${due.join(' or ')} group by 1`,
      parameters.values,
    );
    return new Map(rows.map(({ day, count }) => [day, count]));
  }
}
