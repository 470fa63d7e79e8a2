import { runTypeScript } from './lib/set-up.js';

await runTypeScript('test/package/check.ts');
