import { startOwnPostgres } from '../../test/support/servers.js';
import type { Bench } from '../harness.js';
import { measureExport } from './export.js';
import { measureIntake } from './intake.js';

const PARTS = { intake: measureIntake, export: measureExport };

/** `--only intake` or `--only export` runs one part. */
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
