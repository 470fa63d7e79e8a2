import { startOwnPostgres } from '../../test/support/servers.js';
import type { Bench } from '../harness.js';
import { measureChase } from './chase.js';
import { measurePages } from './pages.js';
import { measureUpstream } from './upstream.js';

const PARTS = { chase: measureChase, upstream: measureUpstream, pages: measurePages };

/** `--only chase`, `--only upstream` or `--only pages` runs one part. */
export async function run(bench: Bench): Promise<void> {
  const postgres = await startOwnPostgres();
  try {
    for (const [name, measure] of Object.entries(PARTS)) {
      if ((bench.options.only ?? name) === name) await measure(bench, postgres.url);
    }
  } finally {
    await postgres.close();
  }
}
