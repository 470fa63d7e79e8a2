import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import copy from 'pg-copy-streams';
import { ALL_HEADERS } from '../../src/domain/reports/csv/columns.js';
import { packagePath } from '../../src/support/package.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { temporaryFolder } from '../../test/support/servers.js';
import { peakMegabytes, secondsTaken, type Bench } from '../harness.js';
import { REPORTS, writeSample } from './sample.js';

const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

export async function run(bench: Bench): Promise<void> {
  const count = bench.scaled(REPORTS);
  const folder = await temporaryFolder('reports-bench');
  const [input, output] = [join(folder, 'in.csv'), join(folder, 'out.csv')];
  await writeSample(input, count);
  const docket = await startDocket({}, ['--role', 'api']);
  try {
    const baseline = await timeCopy(docket.env.DATABASE_URL, input, output);
    let importPeak = 0;
    const importing = await secondsTaken(async () => (importPeak = await importFile(docket, input, count)));
    // Through Node's streams, as COPY's bytes go. `fetch` would take a quarter of the machine.
    const exporting = await secondsTaken(async () => {
      const [response] = await once(get(`${docket.url}/export/csv/`, { headers: docket.headers }), 'response');
      await pipeline(response, createWriteStream(output));
    });
    const [given, got] = await Promise.all([stat(input), stat(output)]);
    if (given.size !== got.size) throw new Error(`Imported ${given.size} bytes, but exported ${got.size}`);

    const reports = `${count.toLocaleString('en-GB')} reports (${Math.round(given.size / 1e6)} MB)`;
    bench.compare(`Import ${reports}`, 's', importing, { name: 'COPY FROM', value: baseline.from }, { atMost: 4 });
    bench.figure('Import, peak memory', 'MB', importPeak, { atMost: 300 });
    bench.compare(`Export ${reports}`, 's', exporting, { name: 'COPY TO', value: baseline.to }, { atMost: 4 });
    bench.figure('Export, peak memory', 'MB', peakMegabytes(docket.process.pid), { atMost: 300 });
  } finally {
    await docket.stop();
    await rm(folder, { recursive: true });
  }
}

/** Runs the real command, start-up included, and gives its peak memory in megabytes. */
async function importFile(docket: TestDocket, path: string, count: number): Promise<number> {
  const args = ['--import', PRINT_PEAK, packagePath('dist/cli/main.js'), 'import', 'reports', path];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: docket.env, cwd: join(path, '..') });
  if (!stdout.startsWith(`${count} imported`)) throw new Error(stdout);
  return Number(stdout.trim().split('\n').at(-1)) / 1024;
}

/** The same file into a table of text columns with a primary key, and out again to a file. */
async function timeCopy(url: string, input: string, output: string): Promise<{ from: number; to: number }> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    const columns = ALL_HEADERS.map((_, index) => (index === 0 ? 'id int primary key' : `cell_${index} text`));
    await client.query(`create table copied (${columns.join()})`);
    const from = await secondsTaken(() =>
      pipeline(createReadStream(input), client.query(copy.from('copy copied from stdin csv header'))),
    );
    await client.query('vacuum analyze copied');
    const to = await secondsTaken(() =>
      pipeline(client.query(copy.to('copy copied to stdout csv header')), createWriteStream(output)),
    );
    await client.query('drop table copied');
    return { from, to };
  } finally {
    await client.end();
  }
}
