import { buildConsole, buildServer } from './lib/build.js';

await buildServer();
if (!process.argv.includes('--server')) buildConsole();
