import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import nunjucks from 'nunjucks';
import pg from 'pg';
import { Sql } from '../../src/db/sql.js';
import { readInstruction, type ActionRequest } from '../../src/domain/printing/instruction.js';
import { storeLetters } from '../../src/domain/printing/letter-store.js';
import { pause } from '../../src/support/time.js';
import { sample } from '../../test/printing/samples.js';
import { printingApi } from '../../test/printing/support.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn, createSftpAccount } from '../../test/support/servers.js';
import { latencies, peakMegabytes, percentile, secondsTaken, type Bench } from '../harness.js';

const LETTER = 'nodes { actionId reference status holdReason exportFile { name status } }';
const PAGES = [
  '{ concerns { summary since } backlogs { count oldestAt } throughput { hours { count } } }',
  '{ exportJobs { totalCount nodes { status rowsDone rowsTotal files { name status attempts { error } } } } }',
  `{ holdReasons { reason count } printRequests(status: HELD) { totalCount ${LETTER} } }`,
  `{ printRequests(status: WAITING) { totalCount ${LETTER} } }`,
  `{ printRequests(status: EXPORTED) { totalCount ${LETTER} } }`,
  `{ printRequests { totalCount ${LETTER} } }`,
  '{ search(text: "49900000500") { id } }',
];

const SEED_BATCH = 5000;

async function seed(sql: Sql, count: number): Promise<void> {
  const { letter } = readInstruction(sample('01').xml) as ActionRequest;
  for (let done = 0; done < count; done += SEED_BATCH) {
    const letters = Array.from({ length: Math.min(SEED_BATCH, count - done) }, (_, index) => {
      const actionId = crypto.randomUUID();
      return {
        actionId,
        letter: { ...letter, sampleUnitRef: `${49900000001 + done + index}`, iac: actionId.slice(-12) },
      };
    });
    await storeLetters(sql, letters);
  }
  await sql.run('vacuum analyze');
  await sql.run('checkpoint');
}

/** Reads the letters in key order and renders them with nunjucks. It claims, stores and sends nothing. */
async function readAndRender(sql: Sql): Promise<string> {
  const source = readFileSync('templates/print/initialPrint.njk', 'utf8');
  const environment = new nunjucks.Environment([], { autoescape: false }).addFilter('trim', (text?: string) =>
    text?.trim(),
  );
  const template = nunjucks.compile(source, environment);
  const hash = createHash('sha256');
  for (let after: string | undefined = '0'; after;) {
    const rows: { id: string; data: object }[] = await sql.rows(
      'select id, data from docket.print_requests where id > $1 order by id limit 5000',
      [after],
    );
    hash.update(rows.map(({ data }) => template.render(data)).join(''));
    after = rows.at(-1)?.id;
  }
  return hash.digest('hex');
}

/** Runs an export to its end, asking the API how it is going all the while. */
async function exportAll(docket: TestDocket): Promise<{ fileName: string; answerTimes: number[] }> {
  const api = printingApi(docket);
  const { id } = await api.run();
  const answerTimes = [];
  for (;;) {
    const asked = performance.now();
    const { status, files } = await api.call(`{ exportJob(id: "${id}") { status rowsDone files { name } } }`);
    answerTimes.push(performance.now() - asked);
    if (status === 'SUCCEEDED') return { fileName: files[0].name, answerTimes };
    if (status === 'FAILED') throw new Error('The export failed');
    await pause(100);
  }
}

async function measurePages(bench: Bench, docket: TestDocket, state: string): Promise<void> {
  const times = [];
  for (const page of PAGES) {
    await docket.query(page);
    times.push(percentile(await latencies(20, () => docket.query(page)), 95));
  }
  bench.figure(`Slowest printing page with the letters ${state}, p95`, 'ms', Math.max(...times), { atMost: 100 });
}

export async function measureExport(bench: Bench, postgresUrl: string): Promise<void> {
  const count = bench.scaled(1_000_000);
  const [printer, databaseUrl] = [await createSftpAccount(), await createDatabaseOn(postgresUrl)];
  const docket = await startDocket({ ...printer.env, DATABASE_URL: databaseUrl });
  const sql = new Sql(new pg.Pool({ connectionString: databaseUrl, max: 1 }));
  try {
    await seed(sql, count);
    await measurePages(bench, docket, 'waiting');

    let expected = '';
    const bareSeconds = await secondsTaken(async () => (expected = await readAndRender(sql)));
    const started = performance.now();
    const { fileName, answerTimes } = await exportAll(docket);
    const seconds = (performance.now() - started) / 1000;

    const path = join(printer.directory, fileName);
    if (createHash('sha256').update(readFileSync(path)).digest('hex') !== expected)
      throw new Error('The file is wrong');
    rmSync(path);

    const baseline = { name: 'bare read and render', value: count / bareSeconds };
    bench.compare('Export to SFTP', 'letters/s', count / seconds, baseline, { atLeast: 0.4 });
    bench.figure(`Export of ${count.toLocaleString('en-GB')} letters`, 's', seconds);
    bench.figure('Peak memory in the export', 'MB', peakMegabytes(docket.process.pid), { atMost: 400 });
    bench.figure('Slowest API answer in the export', 'ms', Math.max(...answerTimes), { atMost: 250 });

    await sql.run('vacuum analyze docket.print_states');
    await measurePages(bench, docket, 'sent');
  } finally {
    await Promise.all([docket.stop(), sql.connection.end()]);
  }
}
