import { setScene } from '../../test/console/scene.js';
import { startConsole } from '../../test/console/support.js';
import { createDatabaseOn, startOwnPostgres } from '../../test/support/servers.js';
import type { Bench } from '../harness.js';
import { addHistory } from './history.js';
import { measurePages, recordQueries } from './pages.js';
import { measureSubscriptions } from './subscriptions.js';

export async function run(bench: Bench): Promise<void> {
  const { only } = bench.options;
  const postgres = await startOwnPostgres({ shared_preload_libraries: 'pg_stat_statements' });
  const setting = await startConsole({ DATABASE_URL: await createDatabaseOn(postgres.url) });
  try {
    const paths = await setScene(setting);
    const pages = only === 'subscriptions' ? null : await recordQueries(await setting.signIn(), paths);
    await setting.browser.close();
    if (pages) {
      await addHistory(setting.docket, bench.scaled(1_000_000));
      await measurePages(bench, setting.docket, pages);
    }
    if (only !== 'pages') await measureSubscriptions(bench, setting.docket);
  } finally {
    await setting.stop();
    await postgres.close();
  }
}
