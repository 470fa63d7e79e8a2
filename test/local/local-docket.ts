import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '../support/client.js';
import { freePort } from '../support/servers.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

interface Options {
  env?: Record<string, string>;
  args?: string[];
  /** Replaces this checkout's `docket`. */
  command?: string[];
  /** More options for spawn, such as cwd and uid. */
  spawn?: object;
}

/** `docket start` with no database settings, in a process group of its own, as in a terminal. */
export class LocalDocket extends Client {
  static readonly running = new Set<LocalDocket>();
  output = '';
  readonly process;
  readonly exitCode: Promise<number | null>;
  /** Rejects with the output if it refuses to start. */
  readonly ready: Promise<this>;

  private constructor(
    readonly home: string,
    readonly port: number,
    { env, args = [], command = [process.execPath, COMMAND, 'start'], ...options }: Options,
  ) {
    super(`http://127.0.0.1:${port}`);
    this.process = spawn(command[0], [...command.slice(1), ...args], {
      cwd: '/',
      env: { PATH: process.env.PATH, DOCKET_HOME: home, PORT: String(port), ...env },
      detached: true,
      ...options.spawn,
    });
    LocalDocket.running.add(this);
    this.exitCode = once(this.process, 'close').then(([code]) => (LocalDocket.running.delete(this), code));
    this.ready = new Promise((resolve, reject) => {
      for (const stream of [this.process.stdout, this.process.stderr]) {
        stream.setEncoding('utf8').on('data', (text) => {
          this.output += text;
          if (text.includes('Docket is ready')) resolve(this);
        });
      }
      void this.exitCode.then(() => reject(new Error(`Docket exited:\n${this.output}`)));
    });
  }

  static async launch(home: string, options: Options = {}) {
    return new LocalDocket(home, await freePort(), options);
  }

  static async start(home: string, options: Options = {}) {
    const docket = await (await LocalDocket.launch(home, options)).ready;
    if (docket.output.includes('admin-key')) docket.headers.authorization = `Bearer ${docket.read('admin-key').trim()}`;
    return docket;
  }

  static async stopAll() {
    await Promise.all([...LocalDocket.running].map((docket) => docket.interrupt()));
  }

  read(name: string) {
    return readFileSync(join(this.home, name), 'utf8');
  }

  /** The settings that it shares with other commands. */
  get variables() {
    return JSON.parse(this.read('instance.json')).variables;
  }

  /** Signals the whole group, as Ctrl-C does, and gives the exit code. */
  interrupt(signal = 'SIGINT') {
    this.closeSockets();
    process.kill(-this.process.pid, signal);
    return this.exitCode;
  }
}

/** Runs a subcommand that knows only the home. */
export function docketCommand(home: string, args: string[], env = {}) {
  const options = { cwd: '/', env: { PATH: process.env.PATH, DOCKET_HOME: home, ...env } };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(process.execPath, [COMMAND, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}
