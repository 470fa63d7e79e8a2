import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Daemon } from '../../../src/local/servers/daemon.js';

/** A server that its caller may break. It comes back on the same port, with the same data. */
export interface OwnServer {
  /** Stops it cleanly, or with a signal such as 'KILL'. */
  stop(signal?: string): Promise<void>;
  start(): Promise<void>;
  restart(signal?: string): Promise<void>;
  /** Stops it for good and removes its data. */
  close(): Promise<void>;
}

export function temporaryFolder(name: string): Promise<string> {
  return mkdtemp(join(tmpdir(), `docket-${name}-`));
}

export async function ownServer<D extends Daemon>(folder: string, launch: () => Promise<D>): Promise<D & OwnServer> {
  let daemon = await launch();
  const server: OwnServer = {
    stop: (signal) => daemon.stop(signal),
    async start() {
      daemon = await launch();
    },
    async restart(signal) {
      await server.stop(signal);
      await server.start();
    },
    async close() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
  return { ...daemon, ...server };
}
