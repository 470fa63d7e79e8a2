import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { extendBankHolidays, NEVER } from './calendar.js';
import { Client } from './client.js';
import { eventually } from './eventually.js';
import { createDatabase, freePort, redisUrl } from './servers.js';

export const ADMIN_KEY = 'admin-key-for-tests-0123456789';
const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Nothing starts because of the time of day, and a busy machine times out no statement. */
const STEADY_SETTINGS = {
  EXPORT_SCHEDULE: NEVER,
  MANAGEMENT_REPORT_SCHEDULE: NEVER,
  DELETE_EXPIRED_SCHEDULE: NEVER,
  UPDATE_BANK_HOLIDAYS_SCHEDULE: NEVER,
  REQUEST_TIMEOUT: '60000',
};

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** The built `docket` command as a child process, and a client that holds its admin key. */
export class TestDocket extends Client {
  /** All that it has printed, logs included. */
  output = '';
  process;
  private pool;
  private clients = [];

  constructor(
    readonly env,
    private args,
  ) {
    super(`http://127.0.0.1:${env.PORT}`, { authorization: `Bearer ${ADMIN_KEY}` });
    this.pool = new pg.Pool({ connectionString: env.DATABASE_URL, max: 2, allowExitOnIdle: true }).on(
      'error',
      () => undefined,
    );
  }

  /** Rejects with the output if it refuses to start. */
  async start() {
    const child = spawn(process.execPath, [COMMAND, 'start', ...this.args], this.options());
    this.process = child;
    running.add(child);
    child.on('exit', () => running.delete(child));
    await new Promise((resolve, reject) => {
      const collect = (text) => {
        this.output += text;
        if (process.env.SHOW_LOGS) process.stderr.write(text);
        if (text.includes('Docket is ready')) resolve(undefined);
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', collect);
      child.on('close', () => reject(new Error(`Docket exited:\n${this.output}`)));
    });
    return this;
  }

  /** Ends the process, which `start` can bring back on the same port and database. Gives the exit code. */
  async kill(signal = 'SIGKILL') {
    if (!running.has(this.process)) return this.process.exitCode;
    this.process.kill(signal);
    return (await once(this.process, 'exit'))[0];
  }

  async stop() {
    for (const client of [this, ...this.clients]) client.closeSockets();
    await this.kill();
    if (!this.pool.ending) await this.pool.end();
  }

  /** Another instance of the same installation. */
  async another(env = {}, args = []) {
    return startDocket({ ...this.env, PORT: String(await freePort()), ...env }, args);
  }

  /** Runs another subcommand against the same installation. */
  cli(args, env = {}) {
    return new Promise((resolve) =>
      execFile(process.execPath, [COMMAND, ...args], this.options(env), (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }

  async sql(text, values = undefined) {
    return (await this.pool.query(text, values)).rows;
  }

  /** A client with these headers and no key. */
  client(headers = {}) {
    const client = new Client(this.url, headers);
    this.clients.push(client);
    return client;
  }

  /** A client with a new key. */
  async withKey(permissions, tables = undefined) {
    const { apiKey, secret } = await this.mutate(
      'mutation ($input: ApiKeyInput!) { apiKeyCreate(input: $input) { apiKey { id } secret userErrors { message } } }',
      { input: { name: 'test', permissions, tables } },
    );
    return Object.assign(this.client({ authorization: `Bearer ${secret}` }), { id: apiKey.id, secret });
  }

  /** Starts a scheduled job now. It does not wait for the run. */
  runJob(name) {
    return this.mutate('mutation ($name: String!) { scheduleRun(name: $name) { userErrors { message } } }', { name });
  }

  /** Pauses a job, and waits for the end of any run that had begun, which could still take new work. */
  async pauseJob(name) {
    await this.mutate('mutation ($name: String!) { schedulePause(name: $name) { userErrors { message } } }', { name });
    const underWay = `select from docket.schedules
                      where name = $1 and last_started_at > coalesce(last_succeeded_at, '-infinity') and last_error is null`;
    await eventually(async () => assert.equal((await this.sql(underWay, [name])).length, 0));
  }

  /** Nothing is inherited, from the environment or from a .env file, so a test reaches only what it set up. */
  private options(env = {}) {
    return { cwd: tmpdir(), env: { PATH: process.env.PATH, ...this.env, ...env } };
  }
}

/** Starts Docket in deployed mode, on a new database unless one is given. */
export async function startDocket(env = {}, args = []) {
  const settings = {
    DATABASE_URL: env.DATABASE_URL ?? (await createDatabase()),
    REDIS_URL: env.REDIS_URL ?? (await redisUrl()),
    PORT: String(await freePort()),
    DOCKET_ADMIN_KEY: ADMIN_KEY,
    // The one outside service with a default address.
    BANK_HOLIDAYS_URL: 'http://127.0.0.1:9/',
    ...STEADY_SETTINGS,
    ...env,
  };
  const docket = await new TestDocket(settings, args).start();
  if (env.SERVICE_NAME && !env.DATABASE_URL) await extendBankHolidays(docket);
  return docket;
}
