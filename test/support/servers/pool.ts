import { createServer } from 'node:http';
import { listenOnLoopback, LOOPBACK } from '../../../src/local/servers/ports.js';
import type { PostgresOptions } from '../../../src/local/servers/postgres.js';
import { randomSecret } from '../../../src/local/servers/secret.js';
import { startOwnOpenSsh } from './openssh.js';
import type { OwnServer } from './own-server.js';
import { startOwnRabbitMq } from './rabbitmq.js';
import { startOwnPostgres, startOwnRedis } from './stores.js';

const STARTERS = {
  postgres: startOwnPostgres,
  redis: startOwnRedis,
  rabbitmq: startOwnRabbitMq,
  openssh: startOwnOpenSsh,
};

export type ServerName = keyof typeof STARTERS;
export type ServerDetails<Name extends ServerName> = Omit<
  Awaited<ReturnType<(typeof STARTERS)[Name]>>,
  keyof OwnServer
>;

/** One server of each kind, started when it is first asked for. */
export class ServerPool {
  private readonly servers = new Map<ServerName, Promise<OwnServer>>();

  constructor(private readonly postgresSettings?: PostgresOptions['settings']) {}

  get<Name extends ServerName>(name: Name): Promise<ServerDetails<Name>> {
    if (!this.servers.has(name)) {
      this.servers.set(name, name === 'postgres' ? startOwnPostgres(this.postgresSettings) : STARTERS[name]());
    }
    return this.servers.get(name) as Promise<never>;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.servers.values()].map(async (server) => (await server).close()));
    this.servers.clear();
  }
}

/** Offers a pool to other processes, such as jest's workers. `url` is the value for DOCKET_TEST_SERVERS. */
export async function servePool() {
  const pool = new ServerPool({ max_connections: 1000, fsync: 'off', full_page_writes: 'off' });
  const secret = randomSecret();
  const server = createServer((request, response) => {
    const [, given, name = ''] = request.url!.split('/');
    if (given !== secret || !Object.hasOwn(STARTERS, name)) return void response.writeHead(404).end();
    pool.get(name as ServerName).then(
      (details) => response.end(JSON.stringify(details)),
      (error) => response.writeHead(500).end(String(error)),
    );
  });
  return {
    url: `http://${LOOPBACK}:${await listenOnLoopback(server)}/${secret}`,
    async close() {
      server.close().closeAllConnections();
      await pool.close();
    },
  };
}
