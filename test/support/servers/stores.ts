import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { freePort } from '../../../src/local/servers/ports.js';
import { type PostgresOptions, startPostgres } from '../../../src/local/servers/postgres.js';
import { startRedis } from '../../../src/local/servers/redis.js';
import { ownServer, temporaryFolder } from './own-server.js';

/** A Postgres of the caller's own, with fsync on unless the settings say otherwise. */
export async function startOwnPostgres(settings: PostgresOptions['settings'] = {}) {
  const [folder, port] = await Promise.all([temporaryFolder('postgres'), freePort()]);
  const directory = join(folder, 'postgres');
  return ownServer(folder, () => startPostgres({ directory, port, settings: { max_connections: 300, ...settings } }));
}

/** A Redis of the caller's own. It comes back from a restart empty. */
export async function startOwnRedis() {
  const [folder, port] = await Promise.all([temporaryFolder('redis'), freePort()]);
  return ownServer(folder, () => startRedis({ directory: join(folder, 'redis'), port }));
}

/** Makes an empty database on that server, and returns its URL. */
export async function createDatabaseOn(serverUrl: string): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  try {
    await client.query(`CREATE DATABASE ${name}`);
  } finally {
    await client.end();
  }
  return new URL(name, serverUrl).href;
}
