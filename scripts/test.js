// `npm test` passes its arguments to jest.
// `npm test -- --servers` only keeps the servers up, for other runs to share through DOCKET_TEST_SERVERS.
import { once } from 'node:events';
import { buildConsole } from './lib/build.js';
import { runNode } from './lib/run.js';
import { setUpForTests } from './lib/set-up.js';

const JEST = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
const args = process.argv.slice(2);

await setUpForTests();
const { servePool } = await import('../test/support/servers/pool.ts');
const pool = process.env.DOCKET_TEST_SERVERS ? undefined : await servePool();
const DOCKET_TEST_SERVERS = pool?.url ?? process.env.DOCKET_TEST_SERVERS;

if (args.includes('--servers')) {
  console.log(`export DOCKET_TEST_SERVERS=${DOCKET_TEST_SERVERS}`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
} else {
  const paths = args.filter((arg) => /(^|\/)test\//.test(arg));
  if (paths.length === 0 || paths.some((path) => /console|test\/$/.test(path))) buildConsole();
  process.exitCode = await runNode([...JEST, ...args], { DOCKET_TEST_SERVERS });
}
await pool?.close();
