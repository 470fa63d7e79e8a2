import { type Day, firstDayOfYear, parseDay } from './days.js';

/** Numbers the days that count, so that moving by any number of them is one addition. */
export interface Calendar {
  /** The number of the last counted day on or before this one. */
  numberOf(day: Day): number;
  dayNumbered(number: number): Day;
  /** The days for which it is known whether they count: from `knownFrom` up to, but without, `unknownFrom`. */
  readonly knownFrom: Day;
  readonly unknownFrom: Day;
}

export const everyDay: Calendar = {
  numberOf: (day) => day,
  dayNumbered: (number) => number,
  knownFrom: -Infinity,
  unknownFrom: Infinity,
};

const A_MONDAY = parseDay('1970-01-05');

/** Weekdays that are not bank holidays. */
export class BusinessDays implements Calendar {
  readonly knownFrom: Day;
  readonly unknownFrom: Day;
  /** The last year of the unbroken run of years that have holidays listed. */
  readonly lastKnownYear: number;
  private readonly holidayWeekdays: number[];
  private readonly businessDayAfterHoliday: number[];

  constructor(holidays: readonly string[]) {
    const years = new Set(holidays.map(yearOf));
    const firstYear = Math.min(...years);
    this.lastKnownYear = firstYear;
    while (years.has(this.lastKnownYear + 1)) this.lastKnownYear++;
    this.knownFrom = firstDayOfYear(firstYear);
    this.unknownFrom = firstDayOfYear(this.lastKnownYear + 1);

    this.holidayWeekdays = [...new Set(holidays)]
      .sort()
      .map(parseDay)
      .filter((day) => weekdayNumbered(weekdayNumberOf(day)) === day)
      .map(weekdayNumberOf);
    this.businessDayAfterHoliday = this.holidayWeekdays.map((weekday, earlierHolidays) => weekday - earlierHolidays);
  }

  numberOf(day: Day): number {
    const weekday = weekdayNumberOf(day);
    return weekday - countUpTo(this.holidayWeekdays, weekday);
  }

  dayNumbered(number: number): Day {
    return weekdayNumbered(number + countUpTo(this.businessDayAfterHoliday, number));
  }
}

export function yearOf(isoDate: string): number {
  return Number(isoDate.slice(0, 4));
}

function weekdayNumberOf(day: Day): number {
  const weeks = Math.floor((day - A_MONDAY) / 7);
  return weeks * 5 + Math.min(day - A_MONDAY - weeks * 7, 4);
}

function weekdayNumbered(number: number): Day {
  return A_MONDAY + number + Math.floor(number / 5) * 2;
}

function countUpTo(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? Infinity) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
