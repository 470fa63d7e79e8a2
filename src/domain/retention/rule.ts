import { z } from 'zod';
import type { RetentionRule } from '../../entities/retention.js';
import type { Calendar } from './calendar.js';
import type { Day } from './days.js';

const MAX_DAYS = 36_500;
const DAYS_PROBLEM = `must be a whole number of days from 1 to ${MAX_DAYS}`;

export const daysSchema = z
  .union([z.number(), z.string().trim().regex(/^\d+$/, DAYS_PROBLEM).transform(Number)], DAYS_PROBLEM)
  .pipe(z.int(DAYS_PROBLEM).min(1, DAYS_PROBLEM).max(MAX_DAYS, DAYS_PROBLEM));
export const periodSchema = z.enum(['calendar', 'business'], 'must be calendar or business');
export const filterSchema = z.enum(['all', 'submitted', 'unsubmitted'], 'must be all, submitted or unsubmitted');

export type { RetentionRule };
export type SubmissionFilter = RetentionRule['filter'];

/** The last day that a row anchored on this day is kept. */
export function expiryDay(anchor: Day, days: number, calendar: Calendar): Day {
  return calendar.dayNumbered(calendar.numberOf(anchor) + days);
}

/** The inverse of `expiryDay`: exactly the rows anchored before this day have expired by `today`. */
export function cutoffDay(today: Day, days: number, calendar: Calendar): Day {
  return calendar.dayNumbered(calendar.numberOf(today - 1) - days + 1);
}

/** The cutoff that no unlisted holiday could move; null when there is none. */
export function certainCutoffDay(today: Day, days: number, calendar: Calendar): Day | null {
  const cutoff = cutoffDay(Math.min(today, calendar.unknownFrom), days, calendar);
  return cutoff < calendar.knownFrom ? null : cutoff;
}

export function covers(filter: SubmissionFilter, submitted: boolean): boolean {
  return filter === 'all' || submitted === (filter === 'submitted');
}

export function describeRule({ table, filter, anchor, days, period }: RetentionRule): string {
  const rows = { all: 'Records', submitted: 'Submitted records', unsubmitted: 'Drafts' }[filter];
  return `${rows} in ${table} are kept for ${days} ${period} ${days === 1 ? 'day' : 'days'} after ${anchor}.`;
}
