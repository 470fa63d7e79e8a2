import { createSftpAccountOn, type SftpAccount } from './servers/openssh.js';
import { type ServerDetails, type ServerName, ServerPool } from './servers/pool.js';
import { createVhostOn } from './servers/rabbitmq.js';
import { createDatabaseOn } from './servers/stores.js';

export { freePort } from '../../src/local/servers/ports.js';
export { createSftpAccountOn, type SftpAccount, startOwnOpenSsh } from './servers/openssh.js';
export { type OwnServer, temporaryFolder } from './servers/own-server.js';
export { createVhostOn, startOwnRabbitMq } from './servers/rabbitmq.js';
export { createDatabaseOn, startOwnPostgres, startOwnRedis } from './servers/stores.js';

const ownPool = new ServerPool();

/** Under `npm test` all files share the servers at DOCKET_TEST_SERVERS. Any other process starts its own. */
async function shared<Name extends ServerName>(name: Name): Promise<ServerDetails<Name>> {
  const poolUrl = process.env.DOCKET_TEST_SERVERS;
  if (!poolUrl) return ownPool.get(name);
  const response = await fetch(`${poolUrl}/${name}`, { headers: { connection: 'close' } });
  if (!response.ok) throw new Error(`No ${name} for the tests: ${await response.text()}`);
  return (await response.json()) as ServerDetails<Name>;
}

/** The URL of a new, empty database. */
export async function createDatabase(): Promise<string> {
  return createDatabaseOn((await shared('postgres')).url);
}

/** The URL of the Redis that everyone shares. To flush or stop one, use startOwnRedis. */
export async function redisUrl(): Promise<string> {
  return (await shared('redis')).url;
}

/** The AMQP URL of a new, empty virtual host. */
export async function createVhost(): Promise<string> {
  return createVhostOn(await shared('rabbitmq'));
}

/** A new, empty directory on an OpenSSH server. */
export async function createSftpAccount(): Promise<SftpAccount> {
  return createSftpAccountOn((await shared('openssh')).login);
}

/** Stops the servers that the functions above started in this process. Scripts call it; tests need not. */
export function stopServers(): Promise<void> {
  return ownPool.close();
}
