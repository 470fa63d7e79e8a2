import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Account, handOver, unprivilegedAccount } from './account.js';
import { type Daemon, startDaemon } from './daemon.js';
import { freePort, LOOPBACK } from './ports.js';
import { postgresPrograms } from './programs.js';
import { keptSecret } from './secret.js';

export interface PostgresOptions {
  /** Holds the data, the password and the log. Made if it is missing. */
  directory: string;
  port?: number;
  /** Server settings, as in postgresql.conf. */
  settings?: Record<string, string | number>;
}

/** The folder, as Postgres's own account gets at it. */
interface Access {
  account: Account | undefined;
  descriptor: number;
  path: string;
}

const USER = 'docket';
const LOCALE = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const CANNOT_CONNECT_NOW = '57P03';

/** Starts a Postgres that takes only its own random password, on loopback. It has no socket file, so any path will do. */
export async function startPostgres(options: PostgresOptions): Promise<Daemon & { url: string }> {
  const { directory } = options;
  const account = unprivilegedAccount('postgres');
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const password = await keptSecret(join(directory, 'password'));
  await handOver(account, directory, join(directory, 'password'));
  const urlAt = (port: number): string => `postgres://${USER}:${password}@${LOOPBACK}:${port}/postgres`;

  // Postgres will not run as root, and its account cannot walk through a folder such as /root. An open descriptor
  // takes it straight to its own folder, and opens nothing else to it.
  const folder = await open(directory);
  const path = account && process.platform === 'linux' ? '/proc/self/fd/3' : directory;
  try {
    if (!existsSync(join(directory, 'data'))) await createCluster(directory, { account, descriptor: folder.fd, path });
    await clearLeftover(join(directory, 'data/postmaster.pid'), urlAt);

    const version = (await readFile(join(directory, 'data/PG_VERSION'), 'utf8')).trim();
    const port = options.port ?? (await freePort());
    const settings = { listen_addresses: LOOPBACK, port, unix_socket_directories: '', ...options.settings };
    const daemon = await startDaemon({
      program: join(postgresPrograms(version), 'postgres'),
      args: ['-D', `${path}/data`, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
      env: { LC_ALL: LOCALE },
      logFile: `${directory}.log`,
      stopSignal: 'INT',
      isReady: async () => (await probe(urlAt(port))) === 'ready',
      account,
      descriptor: folder.fd,
    });
    return { ...daemon, url: urlAt(port) };
  } finally {
    await folder.close();
  }
}

/** Builds the cluster under another name, so that an interrupted first start leaves no half-made one. */
async function createCluster(directory: string, { account, descriptor, path }: Access): Promise<void> {
  const drafts = join(directory, 'drafts');
  const draft = `drafts/${process.pid}`;
  await rm(drafts, { recursive: true, force: true, maxRetries: 10 });
  const initdb = spawn(
    join(postgresPrograms(), 'initdb'),
    [
      `--pgdata=${path}/${draft}`,
      `--username=${USER}`,
      `--pwfile=${path}/password`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      `--locale=${LOCALE}`,
    ],
    {
      cwd: '/',
      env: { PATH: process.env.PATH, TZ: 'UTC' },
      stdio: ['ignore', 'ignore', 'pipe', descriptor],
      ...account,
    },
  );
  const [errors] = await Promise.all([text(initdb.stderr!), once(initdb, 'exit')]);
  if (initdb.exitCode !== 0) throw new Error(`Could not create a database in ${directory}:\n${errors}`);
  await rename(join(directory, draft), join(directory, 'data'));
  await rm(drafts, { recursive: true, force: true });
}

/**
 * After a crash the last server may still be running, or its process id may have passed to another program.
 * Only a server that takes our password is ours to stop.
 */
async function clearLeftover(pidFile: string, urlAt: (port: number) => string): Promise<void> {
  for (;;) {
    const [pid, , , port] = (await readFile(pidFile, 'utf8').catch(() => '')).split('\n');
    const state = port ? await probe(urlAt(Number(port))) : 'absent';
    if (state === 'absent') return rm(pidFile, { force: true });
    if (state === 'ready') process.kill(Number(pid), 'SIGINT');
    await sleep(50);
  }
}

async function probe(url: string): Promise<'ready' | 'busy' | 'absent'> {
  const client = new pg.Client({ connectionString: url, ssl: false, connectionTimeoutMillis: 5000 });
  client.on('error', () => {});
  try {
    await client.connect();
    return 'ready';
  } catch (error) {
    return error instanceof pg.DatabaseError && error.code === CANNOT_CONNECT_NOW ? 'busy' : 'absent';
  } finally {
    await client.end();
  }
}
