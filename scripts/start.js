// Takes a fresh clone to a running Docket. Its arguments go to `docket start`.
import { buildConsole, buildServer } from './lib/build.js';
import { installDependencies, installSystemPackages } from './lib/install.js';

installDependencies();
await buildServer();

(await import('dotenv')).config({ quiet: true });
const { modeOf } = await import('../dist/local/mode.js');
const { POSTGRES, REDIS } = await import('../dist/local/servers/programs.js');
if (modeOf(process.env) === 'local') await installSystemPackages([POSTGRES, REDIS]);
buildConsole();

// In this process, so that signals reach Docket itself.
process.argv.splice(2, 0, 'start');
await import('../dist/cli/main.js');
