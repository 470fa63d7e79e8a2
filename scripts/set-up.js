// Installs all that the tests need. With --yes it runs sudo without asking.
import { setUpForTests } from './lib/set-up.js';

await setUpForTests({ ask: !process.argv.includes('--yes') });
