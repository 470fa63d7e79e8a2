import { runTypeScript } from './lib/set-up.js';

await runTypeScript('test/drill/main.ts');
