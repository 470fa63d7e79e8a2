import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { exec } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'graphql';
import { LocalDocket } from '../local/local-docket.js';
import { temporaryFolder } from '../support/servers.js';
import { codeBlocks, pages } from './pages.js';

let docket, folder;
beforeAll(async () => {
  folder = await temporaryFolder('examples');
  docket = await LocalDocket.start(join(folder, 'home'));
});
afterAll(async () => {
  await LocalDocket.stopAll();
  await rm(folder, { recursive: true });
});

function runFromReadme(command) {
  expect(codeBlocks('README.md', 'sh').join()).toContain(command);
  const env = { PATH: process.env.PATH, DOCKET_HOME: docket.home, PORT: String(docket.port) };
  return promisify(exec)(command, { env });
}

test("the README's first example puts a letter on the SFTP server", async () => {
  const { stdout } = await runFromReadme('node examples/print-letter.js');
  const [name] = /BSNOT_139_202701_\d{8}_\d{4}\.csv(?= \(SUCCEEDED\))/.exec(stdout);
  const delivered = (await readdir(join(docket.home, 'sftp'), { recursive: true })).find((path) => path.endsWith(name));
  expect(await readFile(join(docket.home, 'sftp', delivered), 'utf8')).toMatch(/^49900000001:x7kq2mw9ht4b:/);
});

test("the README's second example files a report and sees its confirmation delivered", async () => {
  // Otherwise the e-mail could be sent before its first status is read.
  await docket.mutate('mutation { messageSendingPause { userErrors { message } } }');
  const running = runFromReadme('node examples/file-report.js');
  await Promise.race([once(running.child.stdout, 'data'), running]);
  await docket.mutate('mutation { messageSendingResume { userErrors { message } } }');
  expect((await running).stdout).toMatch(/Filed report \d{5}\nConfirmation: PENDING\n.*DELIVERED\n$/s);
});

test('every operation in the manual that needs no variables runs as written', async () => {
  const runnable = ({ operation, variableDefinitions }) =>
    operation !== 'subscription' && variableDefinitions.every(({ type }) => type.kind !== 'NonNullType');
  let count = 0;
  for (const query of pages.flatMap((page) => codeBlocks(page, 'graphql'))) {
    for (const { name } of parse(query).definitions.filter(runnable)) {
      const body = JSON.stringify({ query, operationName: name?.value });
      const response = await docket.fetch('/graphql', {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json' },
      });
      expect({ query, errors: (await response.json()).errors }).toEqual({ query });
      count++;
    }
  }
  expect(count).toBeGreaterThan(5);
});
