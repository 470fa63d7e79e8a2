import { chmodSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { readSettings } from '../../src/config/index.js';
import { SftpSession } from '../../src/gateways/sftp.js';
import { stretchBackOff } from '../support/back-off.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { createSftpAccount, freePort } from '../support/servers.js';
import { afterRename, beforeRename, gateAt, makeDue } from './gate.js';
import { request } from './samples.js';
import { collect, printingApi } from './support.js';

let docket, api, printer, proxy;
let surveys = 0;

beforeAll(async () => {
  printer = await createSftpAccount();
  proxy = await FaultProxy.start(printer.port);
  const sftp = { ...printer.env, SFTP_PORT: String(proxy.port), SFTP_MAX_ATTEMPTS: '2', SFTP_TIMEOUT_SECONDS: '6' };
  docket = await startDocket(sftp);
  api = printingApi(docket);
  await stretchBackOff(docket, 'export_files');
});
afterAll(() => Promise.all([docket.stop(), proxy.close()]));
beforeEach(() => {
  proxy.restore();
  for (const name of onServer()) rmSync(join(printer.directory, name));
});

const onServer = () => readdirSync(printer.directory);
const printed = () => Object.values(collect(printer));
const textOf = (letters) => letters.map(({ line }) => line).join('');

/** Letters that make one file of their own. */
function batch(count = 1, width = 0) {
  const surveyRef = `s${++surveys}`;
  return Array.from({ length: count }, (_, index) =>
    request({ surveyRef, sampleUnitRef: `${index}`.padStart(width, '0') }),
  );
}

async function retryAfterFailure(file) {
  await api.fileWhen(file.id, ({ attempts }) => attempts.length > 0);
  proxy.restore();
  await makeDue(docket);
}

async function restart() {
  await makeDue(docket);
  await docket.start();
}

describe('a failed upload', () => {
  test.each(['cut', 'stall'])('is retried after a %s in mid-file, and its remains are removed', async (fault) => {
    const letters = batch(300, 10_000);
    const broken = proxy.after(1_500_000, fault);
    const file = await api.store(letters);
    await broken;
    await api.fileWhen(file.id, ({ attempts }) => attempts.length > 0);
    expect(onServer()).toEqual([expect.stringMatching(/\.writing$/)]);

    await retryAfterFailure(file);
    expect((await api.fileEnd(file.id)).attempts).toEqual([
      { error: expect.stringMatching(/^SFTP could not/) },
      { error: null },
    ]);
    expect(printed()).toEqual([textOf(letters)]);
    expect(onServer()).toEqual([]);
  });

  test('ends FAILED with its bytes kept, and a resend delivers them once', async () => {
    const letters = batch();
    const { mode } = statSync(printer.directory);
    chmodSync(printer.directory, 0o555);
    const file = await api.store(letters);
    await retryAfterFailure(file);
    expect(await api.fileEnd(file.id)).toMatchObject({
      status: 'FAILED',
      lastError: expect.stringContaining('Permission denied'),
    });
    expect(await api.call('{ concerns { kind count } }')).toContainEqual({ kind: 'FAILED_FILES', count: 1 });

    chmodSync(printer.directory, mode);
    await api.resend(file.id, undefined, 'once');
    await api.fileEnd(file.id);
    expect(collect(printer)).toEqual({ [file.name]: textOf(letters) });
    expect(await api.resend(file.id, undefined, 'once')).toEqual({
      exportFile: { status: 'SUCCEEDED' },
      userErrors: [],
    });
    expect((await api.resend(file.id, true, 'once')).userErrors).toMatchObject([{ code: 'IDEMPOTENCY_KEY_REUSED' }]);
  });

  test('after an outage, one call delivers every failed or waiting file, and leaves an uncertain one alone', async () => {
    const [uncertain] = (await api.print(batch())).files;
    await docket.sql(`update docket.export_files set status = 'UNCERTAIN' where id = $1`, [uncertain.id]);
    collect(printer);
    proxy.cut();
    const batches = [batch(), batch()];
    const files = [];
    for (const letters of batches) {
      const { id } = await api.store(letters);
      await api.fileWhen(id, ({ attempts }) => attempts.length > 0);
      await makeDue(docket);
      files.push(await api.fileEnd(id));
    }
    expect(files).toMatchObject(
      files.map(() => ({ status: 'FAILED', lastError: expect.stringMatching(/^SFTP could/) })),
    );
    batches.push(batch());
    files.push(await api.fileWhen((await api.store(batches[2])).id, ({ attempts }) => attempts.length > 0));

    proxy.restore();
    const resendFailed = () => api.call('mutation { exportFilesResendFailed { count } }');
    expect([await resendFailed(), await resendFailed()]).toEqual([{ count: 2 }, { count: 0 }]);
    for (const { id } of files) await api.fileEnd(id);
    expect(printed().sort()).toEqual(batches.map(textOf).sort());
    expect((await api.markDelivered(uncertain.id)).userErrors).toEqual([]);
  });

  test('overwrites nothing, and does not stop the other files of its job', async () => {
    const [blocked, free] = [batch(), batch()];
    await docket.pauseJob('printing-deliver');
    await api.submit(blocked, free);
    const { id, files } = await api.jobWhen((await api.run()).id, ({ status }) => status === 'SENDING');
    writeFileSync(join(printer.directory, files[0].name), 'not ours', { mode: 0o644 });
    await api.schedule('Resume', 'printing-deliver');

    expect(await api.jobEnd(id)).toMatchObject({
      status: 'FAILED',
      files: [{ status: 'FAILED' }, { status: 'SUCCEEDED' }],
    });
    expect(collect(printer)).toEqual({ [files[0].name]: 'not ours', [files[1].name]: textOf(free) });
    await api.resend(files[0].id);
    expect((await api.jobEnd(id)).status).toBe('SUCCEEDED');
    expect(printed()).toEqual([textOf(blocked)]);
  });
});

test('a delivered file is sent again only with printAgain', async () => {
  const letters = batch(150, 10_000);
  const [file] = (await api.print(letters)).files;
  expect((await api.resend(file.id)).userErrors).toMatchObject([
    { code: 'CONFIRMATION_REQUIRED', field: ['printAgain'] },
  ]);
  // First with the earlier copy still on the server, then with that collected.
  for (let resend = 0; resend < 2; resend++) {
    await api.resend(file.id, true);
    expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
    expect(collect(printer)).toEqual({ [file.name]: textOf(letters) });
  }
});

describe('a lost reply to the rename', () => {
  async function loseReply(letters) {
    const gate = await beforeRename(docket);
    const file = await api.store(letters);
    await gate.reached();
    proxy.dropReplies();
    await gate.open();
    await eventually(() => expect(onServer()).toEqual([file.name]));
    proxy.cut();
    return file;
  }

  test('is settled by finding the file', async () => {
    const letters = batch();
    const file = await loseReply(letters);
    await retryAfterFailure(file);
    expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
    expect(printed()).toEqual([textOf(letters)]);
  });

  test('is UNCERTAIN if the printer has collected it, until a person decides', async () => {
    const file = await loseReply(batch());
    collect(printer);
    await retryAfterFailure(file);
    expect((await api.fileEnd(file.id)).status).toBe('UNCERTAIN');
    expect((await api.resend(file.id)).userErrors).toMatchObject([{ code: 'CONFIRMATION_REQUIRED' }]);
    expect((await api.markDelivered(file.id)).exportFile.status).toBe('SUCCEEDED');
    expect(onServer()).toEqual([]);
  });

  test('is UNCERTAIN, not FAILED, if the server cannot be reached again', async () => {
    const file = await loseReply(batch());
    await api.fileWhen(file.id, ({ attempts }) => attempts.length > 0);
    await makeDue(docket);
    expect((await api.fileEnd(file.id)).status).toBe('UNCERTAIN');
  });
});

describe('kill -9', () => {
  test('during rendering leaves each letter once in the one file, in the layout it began with', async () => {
    const letters = batch(6000);
    await api.submit(letters);
    const gate = await gateAt(docket, 'update', 'export_jobs', 'old.rows_done > 0');
    const { id } = await api.run();
    await gate.reached();
    await api.saveTemplate('initialPrint', { content: '{{ iac }}' });
    await docket.kill();
    await gate.fail();
    await restart();
    expect(await api.jobEnd(id)).toMatchObject({ status: 'SUCCEEDED', rowsDone: 6000, files: [{ rowCount: 6000 }] });
    await api.call('mutation { templateRestore(name: "initialPrint", version: 1) { template { version } } }');
    expect(printed()).toEqual([textOf(letters)]);
  });

  test('between the intent and the rename is settled by finding the temporary file', async () => {
    const letters = batch();
    const gate = await beforeRename(docket);
    const file = await api.store(letters);
    await gate.reached();
    await docket.kill();
    await gate.open();
    await restart();
    expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
    expect(printed()).toEqual([textOf(letters)]);
    expect(onServer()).toEqual([]);
  });

  test('after the rename never sends a collected file again by itself', async () => {
    const letters = batch();
    const gate = await afterRename(docket);
    const file = await api.store(letters);
    await gate.reached();
    await docket.kill();
    await gate.fail();
    expect(printed()).toEqual([textOf(letters)]);
    await restart();
    expect((await api.fileEnd(file.id)).status).toBe('UNCERTAIN');
    expect(onServer()).toEqual([]);

    await api.resend(file.id, true);
    expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
    expect(printed()).toEqual([textOf(letters)]);
  });
});

test('after a restore, unsent files are UNCERTAIN and unfiled letters are held', async () => {
  const [filed, halfFiled, waiting] = [batch(), batch(), batch()];
  await docket.pauseJob('printing-deliver');
  const file = await api.store(filed);
  const gate = await gateAt(docket, 'update', 'export_files', 'new.sha256 is not null');
  await api.submit(halfFiled);
  const interrupted = await api.run();
  await gate.reached();
  await api.submit(waiting);
  await docket.sql('update docket.installation set checked_fingerprint = null');
  await api.schedule('Resume', 'printing-deliver');
  await gate.fail();
  await docket.mutate('mutation { restoreHoldRelease { userErrors { message } } }');

  expect((await api.fileEnd(file.id)).status).toBe('UNCERTAIN');
  expect((await api.jobEnd(interrupted.id)).files).toEqual([]);
  expect(await api.call('{ holdReasons { reason count } }')).toEqual([
    { reason: expect.stringContaining('restored'), count: 2 },
  ]);
  expect(onServer()).toEqual([]);

  await docket.mutate('mutation { printRequestsRelease(status: HELD) { userErrors { message } } }');
  await api.print();
  expect(printed().sort()).toEqual([textOf(halfFiled), textOf(waiting)].sort());
});

describe('with a second instance', () => {
  let second;
  beforeAll(async () => {
    second = await docket.another();
  });
  afterAll(() => second.stop());

  test('one job renders at a time, and the next waits behind it', async () => {
    const [early, late] = [batch(), batch()];
    const gate = await gateAt(docket, 'insert', 'export_chunks');
    await api.submit(early);
    const running = await api.run();
    await gate.reached();
    await api.submit(late);
    const [queued, same] = await Promise.all([api.run(), printingApi(second).run()]);
    expect(same).toEqual(queued);
    expect(await api.jobWhen(queued.id, Boolean)).toMatchObject({ status: 'QUEUED' });
    await gate.open();
    await Promise.all([api.jobEnd(running.id), api.jobEnd(queued.id)]);
    expect(printed().sort()).toEqual([textOf(early), textOf(late)].sort());
  });

  test('a worker frozen just before its rename cannot deliver a second copy', async () => {
    const letters = batch();
    second.process.kill('SIGSTOP');
    const gate = await beforeRename(docket);
    const file = await api.store(letters);
    await gate.reached();
    docket.process.kill('SIGSTOP');
    second.process.kill('SIGCONT');
    await gate.open();
    await makeDue(docket);
    expect((await printingApi(second).fileEnd(file.id)).status).toBe('SUCCEEDED');
    expect(printed()).toEqual([textOf(letters)]);

    const seen = docket.output.length;
    docket.process.kill('SIGCONT');
    await eventually(() => expect(docket.output.slice(seen)).toContain('Could not deliver'));
    expect(onServer()).toEqual([]);
    expect((await api.fileEnd(file.id)).status).toBe('SUCCEEDED');
  });
});

describe('logging in', () => {
  const sftpSettings = (env) => readSettings({ ...docket.env, ...env }, 'deployed').printing.sftp;
  const logIn = (env) => SftpSession.use(sftpSettings(env), (session) => session.checkDirectory());

  test('works with a password and a fingerprint', async () => {
    const env = { SFTP_PRIVATE_KEY: '', SFTP_PASSWORD: printer.password, SFTP_HOST_KEY: printer.hostKeyFingerprint };
    await expect(logIn(env)).resolves.toBeUndefined();
  });

  test('refuses another host key, and says which it saw', async () => {
    await expect(logIn({ SFTP_HOST_KEY: `SHA256:${'A'.repeat(43)}` })).rejects.toThrow(printer.hostKeyFingerprint);
  });

  test('tells a server that is down from a login that is refused', async () => {
    await expect(logIn({ SFTP_PORT: String(await freePort()) })).rejects.toThrow(/^SFTP could not reach.*ECONNREFUSED/);
    await expect(logIn({ SFTP_PRIVATE_KEY: '', SFTP_PASSWORD: 'wrong' })).rejects.toThrow(/^SFTP could not log in/);
  });

  test('names a missing directory', async () => {
    await expect(logIn({ SFTP_DIRECTORY: join(printer.directory, 'absent') })).rejects.toThrow(/absent is not on/);
  });

  test('has no default host key or secret', () => {
    expect(() => sftpSettings({ SFTP_HOST_KEY: '', SFTP_PRIVATE_KEY: '' })).toThrow(
      /SFTP_HOST_KEY is required.*SFTP_PRIVATE_KEY/s,
    );
  });
});
