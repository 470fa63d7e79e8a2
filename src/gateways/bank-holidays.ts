import axios from 'axios';
import { z } from 'zod';
import type { Division } from '../config/retention.js';

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 1_000_000;
// Every division has had 8 to 12 a year. A year cut short would have records deleted early.
const FEWEST_A_YEAR = 8;
const MOST_A_YEAR = 20;

const divisionSchema = z.object({ events: z.array(z.object({ date: z.iso.date() })).min(1) });

async function download(url: string): Promise<unknown> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return (await axios.get<unknown>(url, { signal, maxContentLength: MAX_BYTES })).data;
  } catch (cause) {
    // Staff read this in the console, where axios's "canceled" and "maxContentLength" would mean nothing.
    if (signal.aborted) throw new Error(`The bank holiday feed took over ${TIMEOUT_MS / 1000} seconds`, { cause });
    if (String(cause).includes('maxContentLength')) throw new Error('The bank holiday feed is over 1 MB', { cause });
    throw cause;
  }
}

/** The dates that GOV.UK lists for a division. Throws unless they make up whole years. */
export async function fetchBankHolidays(url: string, division: Division): Promise<string[]> {
  const feed = z.object({ [division]: divisionSchema }).safeParse(await download(url)).data?.[division];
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
