import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Account } from './account.js';

export interface DaemonOptions {
  program: string;
  args: string[];
  logFile: string;
  /** Asked again and again until it is true. */
  isReady: () => Promise<boolean>;
  /** The signal for a clean stop, without its SIG. */
  stopSignal?: string;
  env?: NodeJS.ProcessEnv;
  account?: Account;
  /** Passed on as descriptor 3. */
  descriptor?: number;
}

export interface Daemon {
  /** Resolves when the server has ended, for whatever reason. */
  exited: Promise<unknown>;
  stop(signal?: string): Promise<void>;
}

const START_TIMEOUT_MS = 180_000;
const POLL_MS = 25;

/**
 * Runs a server, and signals it when standard input names a signal or closes. The system closes that pipe however
 * this process ends, so not even `kill -9` leaves the server behind.
 */
const SUPERVISOR = `
  fallback=$1; shift
  exec 4<&0
  "$@" </dev/null 4<&- & server=$!
  (read -r signal <&4; kill -s "\${signal:-$fallback}" $server) & watcher=$!
  wait $server
  kill $watcher 2>/dev/null; wait`;

/** Starts a server that cannot outlive this process, and waits until it is ready. */
export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  const { program, args, logFile, isReady, stopSignal = 'TERM', env, account, descriptor } = options;
  const log = await open(logFile, 'w', 0o600);
  const child = spawn('/bin/sh', ['-c', SUPERVISOR, 'supervisor', stopSignal, program, ...args], {
    // In its own process group it misses Ctrl-C, and so keeps serving while its clients finish their work.
    detached: true,
    cwd: '/',
    stdio: ['pipe', log.fd, log.fd, descriptor ?? 'ignore'],
    env: { PATH: process.env.PATH, ...env },
    ...account,
  });
  let running = true;
  const exited = once(child, 'exit').finally(() => (running = false));
  // A broken pipe only means that the server has already gone.
  child.stdin?.on('error', () => {});
  await log.close();

  async function stop(signal = stopSignal): Promise<void> {
    child.stdin?.end(`${signal}\n`);
    await exited;
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isReady())) {
    if (!running || Date.now() > deadline) {
      await stop();
      const lastLines = (await readFile(logFile, 'utf8')).trim().split('\n').slice(-10).join('\n');
      throw new Error(`${basename(program)} did not start. The end of ${logFile}:\n${lastLines}`);
    }
    await sleep(POLL_MS);
  }
  return { exited, stop };
}
