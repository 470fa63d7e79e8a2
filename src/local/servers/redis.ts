import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Daemon, startDaemon } from './daemon.js';
import { freePort, isListening, LOOPBACK } from './ports.js';
import { locate, REDIS } from './programs.js';
import { keptSecret, writePrivateFile } from './secret.js';

export interface RedisOptions {
  /** Holds the settings and the password. Made if it is missing. */
  directory: string;
  port?: number;
}

/** Starts a Redis that takes only its own random password, on loopback. It saves nothing: Postgres holds all work. */
export async function startRedis(options: RedisOptions): Promise<Daemon & { url: string }> {
  const { directory } = options;
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const password = await keptSecret(join(directory, 'password'));
  const port = options.port ?? (await freePort());

  // In a file, because any user can read a command line.
  const configFile = join(directory, 'redis.conf');
  const config = [
    `bind ${LOOPBACK}`,
    `port ${port}`,
    `requirepass ${password}`,
    'save ""',
    'maxmemory-policy noeviction',
  ];
  await writePrivateFile(configFile, config.join('\n'));

  const daemon = await startDaemon({
    program: locate(REDIS),
    args: [configFile, '--dir', directory],
    logFile: `${directory}.log`,
    isReady: () => isListening(port),
  });
  return { ...daemon, url: `redis://:${password}@${LOOPBACK}:${port}` };
}
