import { DateTime } from 'luxon';
import { Refusal } from '../../support/errors.js';
import { withFullYear, type Day } from './days.js';

export interface ReportingPeriod {
  startDate: Day;
  endDate: Day;
  deadline: Day;
}

export interface ReportingYear {
  startDate: Day;
  endDate: Day;
  /** The year asked about began before the duty did, so this is the first that it covers. */
  movedOn: boolean;
  periods: ReportingPeriod[];
}

const DAYS_TO_FILE = 30;
const [FIRST_YEAR, LAST_YEAR] = [1900, 2199];

/** Splits a financial year into its reporting periods. */
export function reportingYear(yearStart: Day, yearEnd: Day, dutyStart: Day): ReportingYear {
  let [start, end] = [dateOf(yearStart), dateOf(yearEnd)];
  if (end <= start) throw Refusal.because('INVALID', 'The financial year must end after it starts', ['endDate']);
  if (start.year < FIRST_YEAR || end.year > LAST_YEAR) {
    throw Refusal.because('INVALID', `The financial year must fall between ${FIRST_YEAR} and ${LAST_YEAR}`, [
      'endDate',
    ]);
  }
  const duty = dateOf(dutyStart);
  const movedOn = start < duty;
  while (start < duty) [start, end] = [end.plus({ days: 1 }), end.plus({ years: 1 })];

  const starts = periodStarts(start, end);
  const periods = starts.map((periodStart, index) => {
    const periodEnd = starts[index + 1]?.minus({ days: 1 }) ?? end;
    return {
      startDate: dayOf(periodStart),
      endDate: dayOf(periodEnd),
      deadline: dayOf(periodEnd.plus({ days: DAYS_TO_FILE })),
    };
  });
  return { startDate: dayOf(start), endDate: dayOf(end), movedOn, periods };
}

function periodStarts(start: DateTime, end: DateTime): DateTime[] {
  const months = Math.floor(end.diff(start, 'months').months) + 1;
  const sixMonthsOn = start.plus({ months: 6 });
  const half = start.day === start.daysInMonth ? sixMonthsOn.endOf('month').startOf('day') : sixMonthsOn;
  if (months <= 9) return [start];
  if (months <= 15) return [start, half];
  return [start, half, start.plus({ years: 1 })];
}

function dateOf(day: Day): DateTime {
  return DateTime.fromISO(withFullYear(day), { zone: 'utc' });
}

function dayOf(date: DateTime): Day {
  return date.toFormat('yyyy-MM-dd');
}
