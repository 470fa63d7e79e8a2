import { buildServer } from './build.js';
import { installDependencies, installSystemPackages } from './install.js';
import { runNode } from './run.js';

/** Takes a fresh clone to where tests, benchmarks and drills can run. After it, TypeScript files can be imported. */
export async function setUpForTests(options) {
  installDependencies();
  await buildServer();
  (await import('tsx/esm/api')).register();
  await installSystemPackages((await import('../../test/support/servers/packages.ts')).TEST_PACKAGES, options);
}

/** Sets up, then runs a program with this one's arguments. It starts servers of its own, since the tests' skip fsync. */
export async function runTypeScript(path) {
  await setUpForTests();
  process.exitCode = await runNode(['--import', 'tsx', path, ...process.argv.slice(2)], { DOCKET_TEST_SERVERS: '' });
}
