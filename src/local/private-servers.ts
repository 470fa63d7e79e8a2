import type { Variables } from '../config/environment.js';
import { describeError } from '../support/errors.js';
import { pause } from '../support/time.js';
import type { Home } from './home.js';
import type { Daemon } from './servers/daemon.js';
import { startPostgres } from './servers/postgres.js';
import { startRedis } from './servers/redis.js';
import type { Teardown } from './teardown.js';

const POSTGRES_SETTINGS = {
  max_connections: 200,
  shared_buffers: '256MB',
  // Leaves out failed statements, whose messages can quote personal data.
  log_min_messages: 'log',
};

type Launch = (port?: number) => Promise<Daemon & { url: string }>;

/** Starts Postgres, and Redis unless one is named, and returns the settings that reach them. */
export async function startPrivateServers(home: Home, given: Variables, teardown: Teardown): Promise<Variables> {
  const postgres: Launch = (port) =>
    startPostgres({ directory: home.file('postgres'), port, settings: POSTGRES_SETTINGS });
  const redis: Launch = (port) => startRedis({ directory: home.file('redis'), port });
  return {
    DATABASE_URL: await keepRunning('Postgres', postgres, teardown),
    REDIS_URL: given.REDIS_URL ?? (await keepRunning('Redis', redis, teardown)),
  };
}

/** Starts a server and returns its URL. If it dies it is started again at the same address. */
async function keepRunning(name: string, launch: Launch, teardown: Teardown): Promise<string> {
  let server = await launch();
  const stopping = new AbortController();

  async function revive(): Promise<void> {
    for (;;) {
      await server.exited;
      await pause(1000, stopping.signal);
      if (stopping.signal.aborted) return;
      console.error(`The private ${name} has stopped. Starting it again.`);
      try {
        server = await launch(Number(new URL(server.url).port));
      } catch (error) {
        console.error(describeError(error));
      }
    }
  }

  void revive();
  teardown.add(() => {
    stopping.abort();
    return server.stop();
  });
  return server.url;
}
