import { LRUCache } from 'lru-cache/raw';
import { DateTime, IANAZone } from 'luxon';

/** A calendar date, as the number of days since 1970-01-01. */
export type Day = number;

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export function parseDay(isoDate: string): Day {
  return Date.parse(isoDate) / DAY;
}

/** Every returned row has an expiry date, and they are few. */
const dayTexts = new LRUCache<Day, string>({
  max: 5000,
  memoMethod: (day) => new Date(day * DAY).toISOString().slice(0, -'T00:00:00.000Z'.length),
});

export function formatDay(day: Day): string {
  return dayTexts.memo(day);
}

export function firstDayOfYear(year: number): Day {
  return Date.UTC(year, 0, 1) / DAY;
}

/** Converts between instants and the dates of one time zone. */
export class Zone {
  private readonly zone: IANAZone;

  constructor(readonly name: string) {
    this.zone = IANAZone.create(name);
  }

  today(): Day {
    return this.dayOf(Date.now());
  }

  dayOf(instant: number): Day {
    return Math.floor((instant + this.zone.offset(instant) * MINUTE) / DAY);
  }

  /** The day's first instant, with its offset, which Postgres compares rightly with any date or timestamp column. */
  startOf(day: Day): string {
    return DateTime.fromISO(formatDay(day), { zone: this.zone }).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ");
  }
}
