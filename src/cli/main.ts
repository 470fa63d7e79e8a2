#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { config } from 'dotenv';
import { describeError } from '../support/errors.js';
import { version } from '../support/package.js';
import { addAccessCommands } from './access.js';
import { addOperationsCommands } from './operations.js';
import { addCasesImport } from './plans.js';
import { addRecordsCommands } from './records.js';
import { addReportsImport } from './reports.js';
import { addStartCommand } from './start.js';

// V8 would learn to put rows straight into its old space, where they keep their text alive: 100 MB more under load.
setFlagsFromString('--no-allocation-site-pretenuring');
config({ quiet: true });

const program = new Command('docket').description('The back office of a government service').version(version);
addStartCommand(program);
addAccessCommands(program);
addOperationsCommands(program);
addRecordsCommands(program);
const imports = program.command('import').description('load a CSV file');
addCasesImport(imports);
addReportsImport(imports);

await program.parseAsync().catch((error: unknown) => {
  console.error(process.env.LOG_LEVEL === 'debug' ? error : describeError(error));
  process.exit(1);
});
// A connection that has gone silent never finishes closing, and would keep the process alive.
process.stdout.write('', () => process.exit());
