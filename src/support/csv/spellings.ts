import { DateTime } from 'luxon';

/** A value cannot be read. The message quotes it and says why. */
export class SpellingError extends Error {
  constructor(text: string, reason: string) {
    super(`"${text.length > 40 ? `${text.slice(0, 40)}…` : text}" ${reason}`);
  }
}

export type DateOrder = 'day-first' | 'month-first';

const ISO_DATE = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[T ]00:00(?::00(?:\.0+)?)?Z?)?$/;
const YEAR_LAST_DATE = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})(?: 00?:00(?::00)?)?$/;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const NAMED_MONTH_FORMATS = ['d MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy'];

/** A name or code without stray spaces, and with accents in one form. */
export function readText(cell: string): string {
  return cell.replaceAll('\u00a0', ' ').trim().normalize('NFC');
}

export function readBoolean(cell: string): boolean {
  if (cell === 'True' || cell === 'False') return cell === 'True';
  const text = cell.trim().toLowerCase();
  if (['true', 'yes', 'y', '1'].includes(text)) return true;
  if (['false', 'no', 'n', '0'].includes(text)) return false;
  throw new SpellingError(cell, 'is not True or False');
}

/** Reads `1200`, `£1,200`, `1 200`, `45%`, `30 days`, `12.0` and `1.2e3`. */
export function readWholeNumber(cell: string): number {
  if (/^\d{1,15}$/.test(cell)) return Number(cell);
  const text = cell
    .normalize('NFKC')
    .trim()
    .replace(/^£ ?| ?(%|days?)$/gi, '');
  if (/^-?\d{1,3}\.\d{3}$/.test(text))
    throw new SpellingError(cell, 'could be thousands or a fraction: remove the point');
  const digits = /^-?\d{1,3}([, ]\d{3})+(\.0+)?$/.test(text) ? text.replace(/[, ]/g, '') : text.replace(/,0{1,2}$/, '');
  if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(digits) && Number.isSafeInteger(Number(digits))) return Number(digits);
  throw new SpellingError(cell, 'is not a whole number');
}

/** Gives `YYYY-MM-DD`. Without an order, a date that reads both ways, such as 01/02/2024, is refused. */
export function readDate(cell: string, order?: DateOrder): string {
  const text = cell.normalize('NFKC').trim();
  const iso = ISO_DATE.exec(text);
  const date = iso
    ? calendarDate(Number(iso[1]), Number(iso[2]), Number(iso[3]))
    : (yearLastDate(text, order) ?? namedMonthDate(text));
  if (!date) throw new SpellingError(cell, 'is not a date: write it as YYYY-MM-DD');
  return date;
}

/** `YYYY-MM-DD`, or null if there is no such day. */
function calendarDate(year: number, month: number, day: number): string | null {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const lastDay = month === 2 && isLeap ? 29 : (MONTH_LENGTHS[month - 1] ?? 0);
  if (year < 1 || day < 1 || day > lastDay) return null;
  return `${String(year).padStart(4, '0')}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
}

/** The one order in which all of these cells' dates make sense, if there is just one. */
export function inferDateOrder(cells: string[]): DateOrder | undefined {
  const dates = cells.map((cell) => YEAR_LAST_DATE.exec(cell.trim())).filter((date) => date !== null);
  const dayFirst = dates.some((date) => Number(date[1]) > 12);
  const monthFirst = dates.some((date) => Number(date[2]) > 12);
  if (dayFirst === monthFirst) return undefined;
  return dayFirst ? 'day-first' : 'month-first';
}

function yearLastDate(text: string, order: DateOrder | undefined): string | null {
  const [, first, second, year] = YEAR_LAST_DATE.exec(text)?.map(Number) ?? [];
  if (first === undefined || second === undefined || year === undefined) return null;
  const fullYear = year < 100 ? year + 2000 : year;
  const dayFirst = order === 'month-first' ? null : calendarDate(fullYear, second, first);
  const monthFirst = order === 'day-first' ? null : calendarDate(fullYear, first, second);
  if (dayFirst && monthFirst && dayFirst !== monthFirst) {
    throw new SpellingError(text, `could be ${dayFirst} or ${monthFirst}: write it as YYYY-MM-DD`);
  }
  return dayFirst ?? monthFirst;
}

function namedMonthDate(text: string): string | null {
  const words = text.replace(/[\s,/-]+/g, ' ').replace(/\bsept\b/i, 'Sep');
  for (const format of NAMED_MONTH_FORMATS) {
    const date = DateTime.fromFormat(words, format, { locale: 'en-US', zone: 'utc' });
    if (date.isValid) return date.toISODate();
  }
  return null;
}
