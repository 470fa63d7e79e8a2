import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { prepare } from '../../src/local/installation.js';
import { Teardown } from '../../src/local/teardown.js';
import { createDatabase, createSftpAccount, redisUrl, temporaryFolder } from '../support/servers.js';

const teardown = new Teardown();
let folder: string;
let ownDatabase: Record<string, string>;

beforeAll(async () => {
  folder = await temporaryFolder('homes');
  ownDatabase = { DATABASE_URL: await createDatabase(), REDIS_URL: await redisUrl() };
});
afterEach(() => teardown.run());
afterAll(() => rm(folder, { recursive: true }));

async function start(home: string, variables: object, options = {}) {
  await teardown.run();
  const given = { DOCKET_HOME: join(folder, home), ...variables };
  const { settings, standIns, local } = await prepare(given, { example: true, ...options }, teardown);
  const running = standIns.filter(({ running }) => running).map(({ name }) => name);
  return { mode: settings.mode, running, example: local?.wantsExample ?? false, adminKey: settings.access.adminKey };
}

test('a home that has met a real service gets no example, and no delivering stand-in unless asked', async () => {
  const { env: realSftp } = await createSftpAccount();
  const first = await start('real', realSftp);
  expect(first).toMatchObject({ mode: 'local', example: false });
  expect(first.running).not.toContain('SFTP');
  expect(first.running).not.toContain('GOV.UK Notify');

  const asked = await start('real', realSftp, { standIns: true });
  expect(asked.example).toBe(false);
  expect(asked.running.filter((name) => !first.running.includes(name))).toEqual(['GOV.UK Notify']);

  expect(await start('real', {})).toEqual(first);
});

test('blank settings count as unset', async () => {
  expect(await start('blank', { DATABASE_URL: '', SFTP_HOST: ' ', DOCKET_ADMIN_KEY: '', HOST: '' })).toEqual({
    mode: 'local',
    running: expect.arrayContaining(['SFTP', 'GOV.UK Notify']),
    example: true,
    adminKey: expect.stringMatching(/^\w{64}$/),
  });
});

test('with its own database Docket makes no key, and chooses no stand-in unless asked', async () => {
  const deployed = { mode: 'deployed', running: [], example: false, adminKey: undefined };
  expect(await start('deployed', ownDatabase)).toEqual(deployed);
  expect(await start('deployed', ownDatabase, { standIns: true })).toEqual({
    ...deployed,
    running: expect.arrayContaining(['SFTP', 'GOV.UK Notify']),
  });
});

test.each([
  [{ HOST: '0.0.0.0' }, {}, /HOST: must be a loopback address.*local mode/],
  [{ HOST: '127.example.com' }, {}, /HOST: must be a loopback address/],
  [{ HOST: '0.0.0.0', DB_HOST: 'localhost' }, { standIns: true }, /loopback address.*--stand-ins/],
  [{ NODE_ENV: 'production' }, { standIns: true }, /--stand-ins cannot be used with NODE_ENV=production/],
  [{ NODE_ENV: 'production' }, {}, /DATABASE_URL is required\n.*REDIS_URL is required/],
])('%j with %j is refused', async (variables, options, message) => {
  await expect(start('refused', variables, options)).rejects.toThrow(message);
});
