import { buildConsole } from './lib/build.js';
import { installDependencies } from './lib/install.js';
import { runTypeScript } from './lib/set-up.js';

installDependencies();
buildConsole();
await runTypeScript('bench/main.ts');
