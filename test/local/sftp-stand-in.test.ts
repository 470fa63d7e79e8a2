import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { hash, randomBytes } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import SftpClient from 'ssh2-sftp-client';
import { type SftpStandIn, startSftpStandIn } from '../../src/local/stand-ins/sftp/server.js';
import { createSftpAccount, temporaryFolder } from '../support/servers.js';

let folder: string;
let standIn: SftpStandIn;

beforeAll(async () => {
  folder = await temporaryFolder('sftp');
  standIn = await startSftpStandIn(join(folder, 'sftp'));
});

afterAll(async () => {
  await standIn.close();
  await rm(folder, { recursive: true });
});

async function logIn(env: Record<string, string>) {
  const client = new SftpClient('test', { error() {}, end() {}, close() {} });
  await client.connect({
    host: env.SFTP_HOST,
    port: Number(env.SFTP_PORT),
    username: env.SFTP_USERNAME,
    password: env.SFTP_PASSWORD,
    privateKey: env.SFTP_PRIVATE_KEY,
    hostVerifier: (key: Buffer) => `SHA256:${hash('sha256', key, 'base64')}` === `${env.SFTP_HOST_KEY}=`,
  });
  return client;
}

describe.each([
  ['the stand-in', async () => ({ env: standIn.env, directory: join(folder, 'sftp') })],
  ['OpenSSH', createSftpAccount],
])('%s', (_name, account) => {
  let sftp: SftpClient;
  let directory: string;
  let remote: (name: string) => string;

  beforeAll(async () => {
    const { env, ...server } = await account();
    directory = server.directory;
    remote = (name) => join(env.SFTP_DIRECTORY, name);
    sftp = await logIn(env);
  });
  afterAll(() => sftp.end());

  test('stores, lists, returns and removes a file', async () => {
    const bytes = randomBytes(300_001);
    await writeFile(join(folder, 'upload'), bytes);
    await sftp.fastPut(join(folder, 'upload'), remote('a.tmp'));
    await sftp.rename(remote('a.tmp'), remote('a.csv'));

    expect(bytes.equals(await readFile(join(directory, 'a.csv')))).toBe(true);
    expect(bytes.equals((await sftp.get(remote('a.csv'))) as Buffer)).toBe(true);
    expect(await sftp.stat(remote('a.csv'))).toMatchObject({ size: bytes.length, isFile: true });
    expect(await sftp.list(remote('.'))).toMatchObject([{ name: 'a.csv', type: '-', size: bytes.length }]);

    await sftp.delete(remote('a.csv'));
    expect(await sftp.exists(remote('a.csv'))).toBe(false);
    await expect(sftp.delete(remote('a.csv'))).rejects.toMatchObject({ code: 2 });
  });

  test('neither a rename nor an exclusive create replaces a file', async () => {
    await sftp.put(Buffer.from('first'), remote('b.csv'));
    await sftp.put(Buffer.from('second'), remote('b.tmp'));
    await expect(sftp.rename(remote('b.tmp'), remote('b.csv'))).rejects.toMatchObject({ code: 4 });
    const exclusive = { writeStreamOptions: { flags: 'wx' as 'w' } };
    await expect(sftp.put(Buffer.from('third'), remote('b.csv'), exclusive)).rejects.toMatchObject({ code: 4 });
    expect(await readFile(join(directory, 'b.csv'), 'utf8')).toBe('first');
  });
});

test('the stand-in refuses a wrong password', async () => {
  await expect(logIn({ ...standIn.env, SFTP_PASSWORD: 'wrong' })).rejects.toThrow('authentication');
});

test('the stand-in writes nothing outside its folder', async () => {
  const sftp = await logIn(standIn.env);
  await sftp.put(Buffer.from('hello'), '/../above.csv');
  await sftp.end();
  expect(await readdir(folder)).not.toContain('above.csv');
  expect(await readdir(join(folder, 'sftp'))).toContain('above.csv');
});
