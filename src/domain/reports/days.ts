import { DateTime } from 'luxon';

/** A calendar day as `YYYY-MM-DD`, so that days compare as text. */
export type Day = string;

const MS_PER_DAY = 86_400_000;

export function daysBetween(from: Day, to: Day): number {
  return (Date.parse(to) - Date.parse(from)) / MS_PER_DAY;
}

/** A year under 100 is one typed short: 18 is 2018. */
export function withFullYear(day: Day): Day {
  return day.startsWith('00') ? `20${day.slice(2)}` : day;
}

/** As in `6 April 2017`. */
export function longDate(day: Day): string {
  return DateTime.fromISO(day, { zone: 'utc', locale: 'en-GB' }).toFormat('d MMMM yyyy');
}

export function today(zone: string): Day {
  return DateTime.now().setZone(zone).toFormat('yyyy-MM-dd');
}
