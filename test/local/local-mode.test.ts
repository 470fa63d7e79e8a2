import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { handOver, unprivilegedAccount } from '../../src/local/servers/account.js';
import { isListening } from '../../src/local/servers/ports.js';
import { eventually } from '../support/eventually.js';
import { temporaryFolder } from '../support/servers.js';
import { docketCommand, LocalDocket } from './local-docket.js';

let folder: string;

beforeAll(async () => {
  folder = await temporaryFolder('home');
});

afterAll(async () => {
  await LocalDocket.stopAll();
  await rm(folder, { recursive: true });
});

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function askRedis(url: string, ...command: [string, ...string[]]) {
  const redis = new Redis(url, { retryStrategy: null, enableReadyCheck: false }).on('error', () => {});
  return redis.call(...command).finally(() => redis.disconnect());
}

function privatePorts({ variables }: LocalDocket) {
  return [variables.DATABASE_URL, variables.REDIS_URL].map((url) => Number(new URL(url).port));
}

const listening = (ports: number[]) => Promise.all(ports.map(isListening));
const KEY_NAMES = '{ apiKeys(first: 10) { nodes { name } } }';

describe('a new home', () => {
  let home: string;
  let docket: LocalDocket;

  beforeAll(async () => {
    // Like /root, the folder above is closed to other users. The path is also too long for a socket.
    home = join(folder, `it's a "long" path ${'x'.repeat(120)}`, '.docket');
    docket = await LocalDocket.start(home, { env: { UNRELATED_TOKEN: 'not-for-docket' } });
  });

  test('prints where everything is, with a link that signs in once', async () => {
    for (const fact of [`${docket.url}/graphql`, join(home, 'admin-key'), join(home, 'sftp'), 'GOV.UK Notify']) {
      expect(docket.output).toContain(fact);
    }
    expect(docket.output).not.toContain(docket.read('admin-key').trim());
    expect(docket.output).not.toMatch(/"level":[56]0/);

    const [link] = docket.output.match(/http\S+token=\S+/)!;
    const token = new URL(link).searchParams.get('token');
    const unused = `select from docket.sign_in_links where secret_hash = encode(sha256('${token}'), 'hex')`;
    expect(await query(docket.variables.DATABASE_URL, unused)).toHaveLength(1);
  });

  test('is closed to other users', async () => {
    const { DATABASE_URL, REDIS_URL } = docket.variables;
    const withPassword = (url: string, password: string) => Object.assign(new URL(url), { password }).href;
    await expect(query(withPassword(DATABASE_URL, 'guess'), 'select')).rejects.toThrow(
      'password authentication failed',
    );
    await expect(askRedis(withPassword(REDIS_URL, ''), 'dbsize')).rejects.toThrow();
    expect(await query(DATABASE_URL, 'show listen_addresses')).toEqual([{ listen_addresses: '127.0.0.1' }]);
    expect(await askRedis(REDIS_URL, 'config', 'get', 'bind')).toContain('127.0.0.1');

    for (const name of ['.', ...(await readdir(home)).filter((name) => name !== '.gitignore')]) {
      expect([name, (await stat(join(home, name))).mode & 0o077]).toEqual([name, 0]);
    }
    expect(docket.read('instance.json')).not.toContain('not-for-docket');
  });

  test('is found by other commands', async () => {
    const [login] = await Promise.all([
      docketCommand(home, ['login']),
      docketCommand(home, ['keys', 'create', 'form', '--permissions', 'RECORDS_READ']),
    ]);
    expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining(`${docket.url}/admin/sign-in`) });
    expect((await docket.query(KEY_NAMES)).apiKeys.nodes).toContainEqual({ name: 'form' });
  });

  test('refuses a second start, and carries on', async () => {
    await expect(LocalDocket.start(home)).rejects.toThrow(`already running in ${home}, at ${docket.url}`);
    expect((await docket.fetch('/readyz')).status).toBe(200);
  });

  test('brings back a private server that dies', async () => {
    const { REDIS_URL } = docket.variables;
    const redisPid = async () => Number(/process_id:(\d+)/.exec(String(await askRedis(REDIS_URL, 'info')))![1]);
    const first = await redisPid();
    process.kill(first, 'SIGKILL');
    await eventually(async () => expect(await redisPid()).not.toBe(first));
  });

  test('takes more processes by role, and leaves nothing behind even after kill -9', async () => {
    const api = await LocalDocket.start(home, { args: ['--role', 'api'] });
    api.headers.authorization = docket.headers.authorization;
    expect((await api.query(KEY_NAMES)).apiKeys.nodes).toContainEqual({ name: 'form' });

    const ports = privatePorts(docket);
    await docket.interrupt('SIGKILL');
    await api.exitCode;
    expect(api.output).toContain('so this one stops too');
    await eventually(async () => expect(await listening(ports)).toEqual([false, false]));
    expect((await docketCommand(home, ['login'])).stderr).toContain(`not running in ${home}`);
  });

  test('starts again with its data and its admin key, and stops everything on Ctrl-C', async () => {
    const again = await LocalDocket.start(home);
    expect(again.headers.authorization).toBe(docket.headers.authorization);
    expect((await again.query(KEY_NAMES)).apiKeys.nodes).toContainEqual({ name: 'form' });

    const ports = privatePorts(again);
    expect(await again.interrupt()).toBe(0);
    expect(await listening(ports)).toEqual([false, false]);
    expect(again.read('postgres.log')).toContain('database system is shut down');
  });

  test.each(['AMQP_URL', 'SFTP_HOST', 'GOVNOTIFY_API_KEY'])('holds the example, so it refuses %s', async (name) => {
    const start = LocalDocket.start(home, { env: { [name]: '127.0.0.1' }, args: ['--stand-ins'] });
    await expect(start).rejects.toThrow(`${name}: ${home} holds the example`);
  });
});

const account = unprivilegedAccount();

// An ordinary user has just run the tests above.
(account && process.platform === 'linux' ? test : test.skip)('an ordinary user can run it too', async () => {
  const home = await temporaryFolder('user-home');
  await handOver(account, home);
  // Through /proc, that user reaches Node and the checkout even when they are under /root.
  const node = ['/proc/self/exe', '--preserve-symlinks', '--preserve-symlinks-main'];
  const docket = await LocalDocket.start(home, {
    command: [...node, '/proc/self/cwd/dist/cli/main.js', 'start', '--no-example'],
    spawn: { cwd: fileURLToPath(new URL('../..', import.meta.url)), ...account },
  });
  expect(await docket.query(KEY_NAMES)).toEqual({ apiKeys: { nodes: [] } });
  expect((await stat(join(home, 'postgres/data'))).uid).toBe(account!.uid);
  expect(await readdir(home)).not.toContain('example.mark');
  expect(await docket.interrupt('SIGTERM')).toBe(0);
  await rm(home, { recursive: true });
});
