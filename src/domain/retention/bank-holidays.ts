import { announce } from '../../db/change-feed.js';
import { SingleFlight } from '../../support/single-flight.js';
import type { Core } from '../area.js';
import { bundledHolidays } from './bundled-holidays.js';
import { BusinessDays, yearOf } from './calendar.js';
import type { RetentionClock } from './retention-clock.js';

const TOPIC = 'bank-holidays';

/** Keeps the clock's holidays current: the bundled years, overlaid with each year ever fetched from GOV.UK. */
export class BankHolidays {
  dates: string[] = [];
  refreshedAt: Date | null = null;

  constructor(
    private readonly core: Core,
    private readonly clock: RetentionClock,
  ) {}

  get division(): string {
    return this.core.settings.retention.holidays.division;
  }

  get lastYear(): number {
    return this.clock.businessDays.lastKnownYear;
  }

  async start(): Promise<void> {
    const { changes, log } = this.core;
    const reload = new SingleFlight(() =>
      this.load().catch((err: unknown) => log.warn({ err }, 'Could not reload bank holidays')),
    );
    changes.on(TOPIC, () => void reload.run());
    await this.load();
  }

  async load(): Promise<void> {
    const { division } = this.core.settings.retention.holidays;
    const years = await this.core.db.rows<{ year: number; dates: string[]; fetchedAt: Date }>(
      'select year, dates::text[], fetched_at as "fetchedAt" from docket.bank_holidays where division = $1 order by fetched_at',
      [division],
    );
    const bundled = bundledHolidays(division).filter((date) => !years.some(({ year }) => year === yearOf(date)));
    this.dates = [...bundled, ...years.flatMap(({ dates }) => dates)].sort();
    this.refreshedAt = years.at(-1)?.fetchedAt ?? null;
    this.clock.businessDays = new BusinessDays(this.dates);
  }

  async fetch(): Promise<string[]> {
    const { url, division } = this.core.settings.retention.holidays;
    // Loaded when needed, so that commands start sooner.
    const { fetchBankHolidays } = await import('../../gateways/bank-holidays.js');
    return fetchBankHolidays(url, division);
  }

  /** A fetched year replaces the known one whole, since a holiday can be moved. */
  async refresh(): Promise<void> {
    const dates = await this.fetch();
    await this.core.db.transaction(async (tx) => {
      await tx.run(
        `insert into docket.bank_holidays (division, year, dates)
         select $1, extract(year from day), array_agg(day) from unnest($2::date[]) day group by 2 order by 2
         on conflict (division, year) do update set dates = excluded.dates, fetched_at = now()`,
        [this.division, dates],
      );
      await announce(tx, TOPIC, null);
    });
    await this.load();
  }
}
