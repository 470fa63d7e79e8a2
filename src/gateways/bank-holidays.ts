import axios from 'axios';
import { z } from 'zod';
import type { Division } from '../config/retention.js';

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 1_000_000;
// Every division has had 8 to 12 a year. A year cut short would have records deleted early.
const FEWEST_A_YEAR = 8;
const MOST_A_YEAR = 20;

const divisionSchema = z.object({ events: z.array(z.object({ date: z.iso.date() })).min(1) });

/** The dates that GOV.UK lists for a division. Throws unless they make up whole years. */
export async function fetchBankHolidays(url: string, division: Division): Promise<string[]> {
  const { data } = await axios.get<unknown>(url, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    maxContentLength: MAX_BYTES,
  });
  const feed = z.object({ [division]: divisionSchema }).safeParse(data).data?.[division];
  if (!feed) throw new Error(`The bank holiday feed has no valid list of dates for ${division}`);

  const dates = [...new Set(feed.events.map(({ date }) => date))].sort();
  for (const year of new Set(dates.map((date) => date.slice(0, 4)))) {
    const count = dates.filter((date) => date.startsWith(year)).length;
    if (count < FEWEST_A_YEAR || count > MOST_A_YEAR) {
      throw new Error(`The bank holiday feed lists ${count} dates in ${year}, which cannot be that year's holidays`);
    }
  }
  return dates;
}
