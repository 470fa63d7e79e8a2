// Installs Docket outside the checkout, from a tarball and from git, and uses each install from an empty folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { hash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LocalDocket } from '../local/local-docket.js';
import { eventually } from '../support/eventually.js';
import { temporaryFolder } from '../support/servers.js';

const checkout = process.cwd();
const folder = await temporaryFolder('package');

function run(cwd: string, program: string, ...args: string[]) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

const sources = {
  tarball() {
    return join(folder, run(checkout, 'npm', 'pack', '--pack-destination', folder).split('\n').at(-1)!);
  },
  /** A new repository of the files as they are now, committed or not. */
  git() {
    const repository = join(folder, 'docket.git');
    const git = (...args: string[]) => run(checkout, 'git', `--git-dir=${repository}`, '--work-tree=.', ...args);
    run(folder, 'git', 'init', '--bare', repository);
    git('add', '--all');
    git('-c', 'user.name=Docket', '-c', 'user.email=docket@example.com', 'commit', '--no-gpg-sign', '-m', 'Snapshot');
    return `git+${pathToFileURL(repository)}`;
  },
};

/** The page loads, and so do its scripts and styles. */
async function servesPage(docket: LocalDocket, path: string) {
  const page = await docket.fetch(path, { redirect: 'follow', headers: { accept: 'text/html' } });
  assert.equal(page.status, 200, path);
  const assets = [...(await page.text()).matchAll(/(?:src|href)="([^"]+\.(?:js|css)(?:\?[^"]*)?)"/g)];
  assert.notEqual(assets.length, 0, `${path} has no scripts or styles`);
  for (const [, asset] of assets) {
    const response = await fetch(new URL(asset, page.url));
    assert.equal(response.status, 200, asset);
    assert.match(response.headers.get('content-type')!, /javascript|css/, asset);
    await response.arrayBuffer();
  }
}

async function deliversPrintFile(docket: LocalDocket) {
  const xml = `<actionInstruction xmlns="http://ons.gov.uk/ctp/response/action/message/instruction"><actionRequest>
    <actionId>${randomUUID()}</actionId><responseRequired>false</responseRequired><actionType>BSNL</actionType>
    <region>YY</region><caseGroupStatus>NOTSTARTED</caseGroupStatus><caseId>${randomUUID()}</caseId><iac>k7mq2xw9ht4b</iac>
    <exerciseRef>202603</exerciseRef><surveyRef>777</surveyRef><sampleUnitRef>49900000777</sampleUnitRef>
  </actionRequest></actionInstruction>`;
  await docket.mutate('mutation ($xml: [String!]!) { instructionsSubmit(xml: $xml) { userErrors { message } } }', {
    xml,
  });

  const file = await eventually(async () => {
    await docket.request('mutation { exportRun { exportJob { id } } }');
    const { exportJobs } = await docket.query('{ exportJobs(first: 20) { nodes { files { name status sha256 } } } }');
    const found = exportJobs.nodes
      .flatMap(({ files }) => files)
      .find(({ name }) => name.startsWith('BSNOT_777_202603'));
    assert.equal(found?.status, 'SUCCEEDED');
    return found;
  });
  const delivered = await readFile(join(docket.home, 'sftp', file.name), 'utf8');
  assert.equal(delivered, '49900000777:k7mq2xw9ht4b:NOTSTARTED:null:null:null:null:null:YY\n');
  assert.equal(hash('sha256', delivered), file.sha256);
}

async function deliversConfirmation(docket: LocalDocket) {
  const { report } = await docket.mutate(`mutation {
    reportFile(
      companyNumber: "09990777", idempotencyKey: "package", filerEmail: "filer@example.com"
      input: {
        financialYearStart: "2024-01-01", startDate: "2024-01-01", endDate: "2024-06-30"
        hasQualifyingContracts: false, confirmedBy: "A Director", confirmed: true
      }
    ) { report { confirmation { id } } userErrors { message } }
  }`);
  const watch = 'subscription ($id: ID) { messageChanged(id: $id) { message { status } } }';
  const changes = await docket.subscribe(watch, report.confirmation);
  const { message } = await changes.until(({ message }) => !['PENDING', 'SENT', undefined].includes(message?.status));
  assert.equal(message.status, 'DELIVERED');
}

async function hasExampleRecords(docket: LocalDocket) {
  const { records } = await docket.query('{ records(table: "saved_applications", first: 1) { nodes { key } } }');
  assert.equal(records.nodes.length, 1);
}

async function check(name: keyof typeof sources) {
  const [prefix, empty] = [join(folder, name), join(folder, `${name}-empty`)];
  await Promise.all([mkdir(prefix), mkdir(empty)]);
  run(prefix, 'npm', 'install', '--prefix', prefix, '--no-audit', '--no-fund', '--prefer-offline', sources[name]());

  const docket = await LocalDocket.start(join(empty, '.docket'), {
    command: [join(prefix, 'node_modules/.bin/docket'), 'start'],
    env: { DOCKET_HOME: '' },
    spawn: { cwd: empty },
  });
  for (const path of ['/admin', '/admin/graphiql', '/']) await servesPage(docket, path);
  await hasExampleRecords(docket);
  await deliversPrintFile(docket);
  await deliversConfirmation(docket);
  assert.equal(await docket.interrupt(), 0);
  console.log(`Installed from ${name}: console, site, example service, print file and confirmation all work`);
}

try {
  const chosen = process.argv.slice(2);
  for (const name of chosen.length > 0 ? chosen : Object.keys(sources)) await check(name as keyof typeof sources);
} finally {
  await LocalDocket.stopAll();
  await rm(folder, { recursive: true, force: true });
}
