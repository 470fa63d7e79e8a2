import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { startFiling } from '../test/reports/support.js';
import { temporaryFolder } from '../test/support/servers.js';
import { latencies, percentile, type Bench } from './harness.js';
import { companiesIn, companyNumber, REPORTS, writeSample } from './reports/sample.js';

const WARM_UP = 50;
const VISITS = 1000;
/** A prime, so that the visits are spread over all that is stored. */
const STRIDE = 7919;

export async function run(bench: Bench): Promise<void> {
  const count = bench.scaled(REPORTS);
  const folder = await temporaryFolder('site-bench');
  await writeSample(join(folder, 'reports.csv'), count);
  // With the rate limit lifted, a first visit to a company pays for its look-up, as it does in ordinary use.
  const { docket, house, stop } = await startFiling({ FILING_SITE: 'true', COMPANIES_HOUSE_RATE_LIMIT: '1000000' });
  house.rateLimit = Infinity;
  try {
    const { code, stderr } = await docket.cli(['import', 'reports', join(folder, 'reports.csv')]);
    if (code !== 0) throw new Error(stderr);

    const visitor = docket.client();
    const pages = {
      Company: (visit: number) => `/company/${companyNumber((visit * STRIDE) % companiesIn(count))}/reports`,
      Report: (visit: number) => `/report/${1 + ((visit * STRIDE) % count)}`,
    };
    for (const [name, pathOf] of Object.entries(pages)) {
      const times = await latencies(WARM_UP + bench.scaled(VISITS), async (visit) => {
        const response = await visitor.fetch(pathOf(visit));
        await response.text();
        if (!response.ok) throw new Error(`${pathOf(visit)} answered ${response.status}`);
      });
      const label = `${name} page with ${count.toLocaleString('en-GB')} reports, p95`;
      bench.figure(label, 'ms', percentile(times.slice(WARM_UP), 95), { atMost: 50 });
    }
  } finally {
    await stop();
    await rm(folder, { recursive: true });
  }
}
