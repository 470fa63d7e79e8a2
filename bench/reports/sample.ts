import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { HEADER_LINE, LONG, publishedRow } from '../../test/reports/published-rows.js';

export const REPORTS = 120_000;
const REPORTS_PER_COMPANY = 16;

const WORDS =
  'we pay, each supplier "within" agreed terms of the invoice date unless a dispute is raised by accounts'.split(' ');

/** Varied text, so that the rows come to the real export's size: about 900 bytes each, with a few far longer. */
function prose(seed: number): string {
  const length = seed % 50 === 0 ? 600 : 20 + (seed % 65);
  return Array.from(
    { length },
    (_, index) => WORDS[(seed * 31 + index * index * 7 + (index >> 2)) % WORDS.length],
  ).join(' ');
}

export const companiesIn = (reports: number): number => Math.ceil(reports / REPORTS_PER_COMPANY);

/** One that the Companies House stand-in knows. */
export const companyNumber = (index: number): string => String(9_990_001 + (index % 9999)).padStart(8, '0');

/** Writes an invented export, with a report every half year from each company. */
export async function writeSample(path: string, count: number): Promise<void> {
  const companies = companiesIn(count);
  function* lines(): Generator<string> {
    yield HEADER_LINE;
    for (let index = 0; index < count; index++) {
      const half = Math.floor(index / companies);
      const year = 2018 + (half >> 1);
      const [start, end, filed] = half % 2 ? ['07-01', '12-31', '12-31'] : ['01-01', '06-30', '07-20'];
      const dates = { 4: `${year}-${start}`, 5: `${year}-${end}`, 6: `${year}-${filed}` };
      const answers =
        index % 7 === 0 ? {} : { ...LONG, 13: 20 + (index % 50), 25: prose(index), 46: prose(index + 13) };
      yield publishedRow(index + 1, { ...dates, ...answers, 8: companyNumber(index % companies) });
    }
  }
  await pipeline(lines, createWriteStream(path));
}
