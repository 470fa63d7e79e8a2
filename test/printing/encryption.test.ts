import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';
import { createSftpAccount } from '../support/servers.js';
import { afterRename, makeDue } from './gate.js';
import { request } from './samples.js';
import { collect, printingApi } from './support.js';

/** Someone with a key pair in a gpg home of their own. */
function keyHolder(algorithm) {
  const home = mkdtempSync(join(tmpdir(), 'gpg-'));
  const gpg = (args, input = '') =>
    execFileSync('gpg', ['--homedir', home, '--batch', '--quiet', ...args], {
      input,
      stdio: 'pipe',
      maxBuffer: 1e8,
    }).toString();
  gpg(['--passphrase', '', '--quick-generate-key', 'Test <test@example.com>', algorithm, 'default', 'never']);
  const keyFile = join(home, 'public.asc');
  const publicKey = gpg(['--armor', '--export']);
  writeFileSync(keyFile, publicKey);
  const close = () => {
    execFileSync('gpgconf', ['--homedir', home, '--kill', 'gpg-agent']);
    rmSync(home, { recursive: true, force: true });
  };
  return { gpg, publicKey, keyFile, close };
}

let docket, api, printer, supplier, owner;

beforeAll(async () => {
  [supplier, owner] = [keyHolder('default'), keyHolder('future-default')];
  printer = await createSftpAccount();
  const keys = { PRINT_PGP_SUPPLIER_KEY: supplier.publicKey, PRINT_PGP_OWN_KEY: owner.keyFile };
  docket = await startDocket({ ...printer.env, ...keys, PRINT_MANIFEST_DATASET: 'PPD1.1' });
  api = printingApi(docket);
});

afterAll(async () => {
  for (const holder of [supplier, owner]) holder.close();
  await docket.stop();
});

test('gpg opens the file with either key, and the manifest describes the encrypted bytes', async () => {
  const letters = Array.from({ length: 3000 }, (_, index) =>
    request({ sampleUnitRef: `Siân ${index}`.padEnd(400, '.') }),
  );
  const [file] = (await api.print(letters)).files;
  const { [file.name]: encrypted, ...others } = collect(printer);

  expect(file.name).toMatch(/^BSNOT_139_202603_\d{8}_\d{4}\.csv\.gpg$/);
  expect(encrypted).toMatch(/^-----BEGIN PGP MESSAGE-----/);
  for (const { gpg } of [supplier, owner])
    expect(gpg(['--decrypt'], encrypted)).toBe(letters.map(({ line }) => line).join(''));
  const status = supplier.gpg(['--status-fd', '1', '--output', '/dev/null', '--yes', '--decrypt'], encrypted);
  expect(status).toMatch(/DECRYPTION_INFO 2 9\b/); // Integrity-protected AES-256.

  expect(Object.keys(others)).toEqual([file.name.replace('.csv.gpg', '.manifest')]);
  expect(JSON.parse(Object.values(others)[0])).toEqual({
    schemaVersion: '1',
    description: 'Letters to print',
    dataset: 'PPD1.1',
    version: '1',
    manifestCreated: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z$/),
    sourceName: 'ONS_RM',
    files: [
      {
        name: file.name,
        relativePath: './',
        sizeBytes: String(encrypted.length),
        md5sum: hash('md5', encrypted),
        rows: 3000,
      },
    ],
  });
  expect(file.sha256).toBe(hash('sha256', encrypted));
  expect(await (await docket.fetch(file.downloadUrl)).text()).toBe(encrypted);
  expect(await api.call('{ connections { name state } }')).toContainEqual({ name: 'OpenPGP keys', state: 'UP' });
});

test('the manifest waits for its data, and follows once a person confirms that the data arrived', async () => {
  const gate = await afterRename(docket);
  const file = await api.store(request());
  await gate.reached();
  expect(Object.keys(collect(printer))).toEqual([file.name]);
  await gate.fail();
  await api.fileWhen(file.id, ({ attempts }) => attempts.length > 0);
  await makeDue(docket);
  expect((await api.fileEnd(file.id)).status).toBe('UNCERTAIN');
  expect(readdirSync(printer.directory)).toEqual([]);

  await api.markDelivered(file.id);
  expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
  expect(Object.values(collect(printer))).toEqual([file.manifest]);
});

test('with an unusable key nothing is sent, and the export resumes once the key is put right', async () => {
  const letter = request();
  await docket.kill();
  docket.env.PRINT_PGP_SUPPLIER_KEY =
    '-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nAAAA\n-----END PGP PUBLIC KEY BLOCK-----';
  await docket.start();
  await api.submit(letter);
  const { id } = await api.run();
  const changes = await docket.subscribe(
    `subscription { exportJobChanged(id: "${id}") { exportJob { attempts { error } } } }`,
  );
  await changes.until(({ exportJob }) => exportJob.attempts[0]?.error);
  expect(await api.call('{ connections { name state } }')).toContainEqual({ name: 'OpenPGP keys', state: 'DOWN' });
  expect(readdirSync(printer.directory)).toEqual([]);

  await docket.kill();
  docket.env.PRINT_PGP_SUPPLIER_KEY = supplier.keyFile;
  await makeDue(docket);
  await docket.start();
  const [file] = (await api.jobEnd(id)).files;
  expect(supplier.gpg(['--decrypt'], collect(printer)[file.name])).toBe(letter.line);
});
