import type { Page, Request } from 'playwright-core';
import { visit } from '../../test/console/support.js';
import type { TestDocket } from '../../test/support/docket.js';
import { latencies, percentile, type Bench } from '../harness.js';

/** The requests that each page makes, as JSON. */
type PageQueries = Map<string, Set<string>>;

const WARM_UP = 3;
const SAMPLES = 40;

/** Opens each page in Chromium, so that what is timed is exactly what the console asks. */
export async function recordQueries(page: Page, paths: Record<string, string>): Promise<PageQueries> {
  const pages: PageQueries = new Map();
  for (const [name, path] of Object.entries(paths)) {
    const bodies = new Set<string>();
    const note = (request: Request): unknown => request.method() === 'POST' && bodies.add(request.postData() ?? '');
    await page.goto('about:blank');
    page.on('request', note);
    await visit(page, path);
    page.off('request', note);
    // It times the outside services, and no stored row affects it.
    pages.set(name, new Set([...bodies].filter((body) => !body.includes('query Connections'))));
  }
  return pages;
}

/** A page's figure is for all of its queries at once, those of the frame around it included. */
export async function measurePages(bench: Bench, docket: TestDocket, pages: PageQueries): Promise<void> {
  for (const [name, bodies] of pages) {
    const requests = [...bodies].map((body) => JSON.parse(body));
    const load = (): Promise<unknown> =>
      Promise.all(requests.map(({ query, variables }) => docket.query(query, variables)));
    await latencies(WARM_UP, load);
    bench.figure(`Page "${name}", p95`, 'ms', percentile(await latencies(SAMPLES, load), 95), { atMost: 100 });
  }
}
