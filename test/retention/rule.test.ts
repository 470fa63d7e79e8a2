import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { bundledHolidays } from '../../src/domain/retention/bundled-holidays.js';
import { BusinessDays, everyDay } from '../../src/domain/retention/calendar.js';
import { formatDay, parseDay, Zone } from '../../src/domain/retention/days.js';
import { certainCutoffDay, cutoffDay, expiryDay } from '../../src/domain/retention/rule.js';

const holidays = bundledHolidays('england-and-wales');
const calendars = { calendar: everyDay, business: new BusinessDays(holidays) };

function countDayByDay(from, days, period) {
  const date = new Date(from);
  while (days > 0) {
    date.setUTCDate(date.getUTCDate() + 1);
    const dayOff = [0, 6].includes(date.getUTCDay()) || holidays.includes(date.toISOString().slice(0, 10));
    if (period === 'calendar' || !dayOff) days--;
  }
  return date.toISOString().slice(0, 10);
}

test.each([
  ['2026-06-01', '2026-06-08'],
  ['2026-06-05', '2026-06-12'],
  ['2026-06-06', '2026-06-12'],
  ['2026-06-07', '2026-06-12'],
  ['2026-04-02', '2026-04-13'],
  ['2026-12-23', '2027-01-04'],
])('five business days from %s end on %s', (anchor, expiry) => {
  expect(formatDay(expiryDay(parseDay(anchor), 5, calendars.business))).toBe(expiry);
});

test('a row lives through its expiry date and goes on the first run after it, across clock changes', () => {
  const HOUR = 3_600_000;
  const clockChanges = ['2025-03-30', '2025-10-26', '2026-03-29', '2026-10-25', '2026-04-05', '2026-09-06'];
  const anyInstant = fc.integer({ min: Date.UTC(2014, 0), max: Date.UTC(2027, 0) });
  const nearClockChange = fc
    .tuple(fc.constantFrom(...clockChanges), fc.integer({ min: -240, max: 48 }), fc.constantFrom(-1, 0, 1, HOUR / 2))
    .map(([date, hours, milliseconds]) => Date.parse(date) + hours * HOUR + milliseconds);
  const zones = ['Europe/London', 'UTC', 'America/Santiago', 'Australia/Lord_Howe'].map((name) => new Zone(name));

  fc.assert(
    fc.property(
      fc.oneof(anyInstant, nearClockChange),
      fc.oneof(fc.integer({ min: 1, max: 10 }), fc.integer({ min: 1, max: 300 })),
      fc.constantFrom('calendar', 'business'),
      fc.constantFrom(...zones),
      (anchor, days, period, zone) => {
        const anchorDate = DateTime.fromMillis(anchor, { zone: zone.name }).toISODate();
        const expiry = formatDay(expiryDay(zone.dayOf(anchor), days, calendars[period]));
        expect(expiry).toBe(countDayByDay(anchorDate, days, period));

        const deletedAt = (now) =>
          anchor < Date.parse(zone.startOf(certainCutoffDay(zone.dayOf(now), days, calendars[period])));
        const lastMoment = DateTime.fromISO(countDayByDay(expiry, 1, 'calendar'), { zone: zone.name }).toMillis() - 1;
        expect([anchor, lastMoment, lastMoment + 1].map(deletedAt)).toEqual([false, false, true]);
      },
    ),
    { seed: 3, numRuns: 1500 },
  );
});

describe('beyond the listed years', () => {
  const { business } = calendars;

  test('the cutoff stops at the last certain day', () => {
    const today = parseDay('2029-03-01');
    expect(formatDay(cutoffDay(today, 5, business))).toBe('2029-02-22');
    expect(formatDay(certainCutoffDay(today, 5, business))).toBe('2028-12-21');
  });

  test('a count that reaches back before the first year has no certain cutoff', () => {
    expect(certainCutoffDay(parseDay('2026-06-01'), 36_500, business)).toBeNull();
  });

  test('years after a gap are not known', () => {
    expect(new BusinessDays([...holidays, '2031-01-01']).lastKnownYear).toBe(2028);
  });
});
