import { once } from 'node:events';
import { mkdir, readdir, readlink, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { isListening, listenOnLoopback, LOOPBACK } from './servers/ports.js';

/**
 * The process that has a home. It listens on a port for no other purpose than to show that it is alive, which a
 * process id alone cannot: after a crash the id may be a zombie's, or another program's.
 */
export interface Holder {
  pid: number;
  port: number;
}

export interface HomeLock {
  release(): void;
}

async function turnsIn(folder: string): Promise<number[]> {
  return [0, ...(await readdir(folder).catch(() => [])).map(Number).filter(Number.isInteger)];
}

async function holderOf(folder: string, turn: number): Promise<Holder | undefined> {
  try {
    const holder = JSON.parse(await readlink(join(folder, String(turn)))) as Holder;
    process.kill(holder.pid, 0);
    return (await isListening(holder.port)) ? holder : undefined;
  } catch {
    return undefined;
  }
}

export async function findHolder(folder: string): Promise<Holder | undefined> {
  return holderOf(folder, Math.max(...(await turnsIn(folder))));
}

/**
 * Takes the lock, unless a live process has it. Each holder makes the next numbered link, so that of two starts which
 * both find the last holder dead, only one can win.
 */
export async function takeLock(folder: string): Promise<HomeLock | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const visitors = new Set<Socket>();
  const beacon = createServer((socket) => {
    visitors.add(
      socket
        .on('error', () => {})
        .on('close', () => visitors.delete(socket))
        .resume(),
    );
  });
  const self: Holder = { pid: process.pid, port: await listenOnLoopback(beacon) };
  function release(): void {
    beacon.close();
    for (const socket of visitors) socket.destroy();
  }

  try {
    for (;;) {
      const turns = await turnsIn(folder);
      const last = Math.max(...turns);
      if (await holderOf(folder, last)) return void release();
      if (!(await claim(join(folder, String(last + 1)), self))) continue;
      await Promise.all(turns.map((turn) => rm(join(folder, String(turn)), { force: true })));
      return { release };
    }
  } catch (error) {
    release();
    throw error;
  }
}

/** A link gets its name and its content in one step, and never replaces another. */
async function claim(path: string, holder: Holder): Promise<boolean> {
  try {
    await symlink(JSON.stringify(holder), path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Resolves when the holder lets go or dies. It does not keep this process alive. */
export async function holderGone({ port }: Holder): Promise<void> {
  await once(connect(port, LOOPBACK).unref().resume(), 'close').catch(() => {});
}
