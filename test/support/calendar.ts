import assert from 'node:assert/strict';
import { DateTime } from 'luxon';
import { eventually } from './eventually.js';

/** A cron expression whose turn is months away, whenever the tests run. */
export const NEVER = `0 0 1 ${DateTime.now().plus({ months: 6 }).month} *`;

/** For a test that must begin and end on the same day: near midnight, it waits for the next. */
export function clearOfMidnight(zone: string) {
  const minutesLeft = () => DateTime.now().setZone(zone).endOf('day').diffNow().as('minutes');
  return eventually(() => assert(minutesLeft() > 2), 150_000);
}

/** The bundled bank holidays run out one day, which would hold deletion. This invents the years that follow them. */
export async function extendBankHolidays(docket) {
  const lastYear = async () => (await docket.query('{ bankHolidays { lastYear } }')).bankHolidays.lastYear;
  const [known, wanted] = [await lastYear(), DateTime.now().year + 2];
  await docket.sql(
    `insert into docket.bank_holidays (division, year, dates)
     select 'england-and-wales', year, array[make_date(year, 1, 1)] from generate_series(${known + 1}, ${wanted}) year;
     notify docket, '["bank-holidays", null]'`,
  );
  await eventually(async () => assert((await lastYear()) >= wanted));
}
