import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { plansApi } from '../../test/plans/support.js';
import { printingApi } from '../../test/printing/support.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn, createSftpAccount, temporaryFolder } from '../../test/support/servers.js';
import { peakMegabytes, secondsTaken, type Bench } from '../harness.js';
import { untilSent } from './waiting.js';

function casesFile(count: number): string {
  const row = (n: number): string =>
    `${49900000000 + n},${n.toString(36).padStart(12, 'k')},Nerys,Tolland ${n},person${n}@example.com,${n} Larkspur Row,Harrowmere,ZZ1 1ZZ,Wales\n`;
  const header = 'reference,accessCode,forename,surname,emailAddress,line1,townName,postcode,region\n';
  return header + Array.from({ length: count }, (_, n) => row(n)).join('');
}

/** Tables with only the keys that prevent duplicates, and with the indexes that Docket's own have. */
const TABLES = {
  lean: `
    create table bare_actions (like docket.actions including defaults, primary key (id), unique (case_id, rule_id));
    create table bare_letters (like docket.print_requests including defaults including identity, primary key (id), unique (action_id))`,
  indexed: `
    create table bare_actions (like docket.actions including all);
    create table bare_letters (like docket.print_requests including all)`,
};

/** One statement inserts an action for each case, one copies each case into a letter, and one renders the lines. */
async function bareSql(docket: TestDocket, tables: string): Promise<{ seconds: number; lines: string[] }> {
  await docket.sql(`${tables}; checkpoint`);
  let rows: { line: string }[] = [];
  const seconds = await secondsTaken(async () => {
    await docket.sql(`
      insert into bare_actions (case_id, plan_id, rule_id, action_type, priority, upstream)
      select id, plan_id, plan_id, 'BSNOT', 3, false from docket.cases where status = 'OPEN'`);
    await docket.sql(`
      insert into bare_letters (action_id, action_type, reference, data)
      select a.id, a.action_type, c.reference,
             json_build_object('caseId', c.id, 'details', c.details, 'attributes', c.attributes)
      from bare_actions a join docket.cases c on c.id = a.case_id`);
    rows = await docket.sql(`
      select concat_ws(':', reference, "accessCode", 'null:null:null', forename, surname, "emailAddress", 'null') as line
      from bare_letters, json_to_record(data -> 'details') d("accessCode" text, forename text, surname text, "emailAddress" text)
      order by id`);
  });
  await docket.sql('drop table bare_actions, bare_letters; checkpoint');
  return { seconds, lines: rows.map(({ line }) => line) };
}

export async function measureChase(bench: Bench, postgresUrl: string): Promise<void> {
  const count = bench.scaled(350_000);
  const printer = await createSftpAccount();
  const docket = await startDocket({ ...printer.env, DATABASE_URL: await createDatabaseOn(postgresUrl) });
  const [api, printing] = [plansApi(docket), printingApi(docket)];
  try {
    const plan = await api.plan([], { name: 'Census', surveyRef: '139', exerciseRef: '202703' });
    const path = join(await temporaryFolder('cases'), 'cases.csv');
    writeFileSync(path, casesFile(count));
    const importSeconds = await secondsTaken(async () => {
      const { code, stderr } = await docket.cli(['import', 'cases', path, '--plan', 'Census']);
      if (code !== 0) throw new Error(stderr);
    });
    bench.figure('Import of cases', 'rows/s', count / importSeconds);
    await api.caughtUp();
    await docket.sql('vacuum analyze');
    const leanSeconds = (await bareSql(docket, TABLES.lean)).seconds;
    const bare = await bareSql(docket, TABLES.indexed);

    const distributing = await secondsTaken(async () => untilSent(docket, (await api.rule(plan)).id, count));
    let names: string[] = [];
    const exporting = await secondsTaken(async () => {
      const { status, files } = await printing.jobEnd((await printing.run()).id);
      if (status !== 'SUCCEEDED') throw new Error('The export failed');
      names = files.map(({ name }: { name: string }) => join(printer.directory, name));
    });

    const lines = names.flatMap((name) => readFileSync(name, 'utf8').trimEnd().split('\n'));
    if (lines.sort().join() !== bare.lines.sort().join()) throw new Error('The file is wrong');
    for (const name of names) rmSync(name);

    const title = `${count.toLocaleString('en-GB')} cases from a rule's trigger to the SFTP server`;
    bench.compare(
      title,
      's',
      distributing + exporting,
      { name: 'bare SQL, same indexes', value: bare.seconds },
      { atMost: 3 },
    );
    bench.compare('The same', 's', distributing + exporting, { name: 'bare SQL, keys only', value: leanSeconds });
    bench.figure('Of which firing and distribution', 's', distributing);
    bench.figure('Peak memory in the chase', 'MB', peakMegabytes(docket.process.pid), { atMost: 400 });
  } finally {
    await docket.stop();
  }
}
