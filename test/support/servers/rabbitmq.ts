import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startDaemon } from '../../../src/local/servers/daemon.js';
import { freePort, isListening, LOOPBACK } from '../../../src/local/servers/ports.js';
import { findProgram, locate } from '../../../src/local/servers/programs.js';
import { randomSecret } from '../../../src/local/servers/secret.js';
import { ownServer, temporaryFolder } from './own-server.js';
import { RABBITMQ } from './packages.js';

export interface Broker {
  url: string;
  managementUrl: string;
}

const USER = 'docket';

/** A RabbitMQ of the caller's own. `config` is more lines for rabbitmq.conf. */
export async function startOwnRabbitMq(config: string[] = []) {
  const program = locate(RABBITMQ);
  const folder = await temporaryFolder('rabbitmq');
  const [port, managementPort, nodePort, epmdPort] = await Promise.all([
    freePort(),
    freePort(),
    freePort(),
    freePort(),
  ]);
  const password = randomSecret();
  await writeFile(join(folder, 'enabled_plugins'), '[rabbitmq_management].');
  await writeFile(
    join(folder, 'rabbitmq.conf'),
    [
      `listeners.tcp.1 = ${LOOPBACK}:${port}`,
      `management.tcp.ip = ${LOOPBACK}`,
      `management.tcp.port = ${managementPort}`,
      `default_user = ${USER}`,
      `default_pass = ${password}`,
      ...config,
      '',
    ].join('\n'),
  );
  const env = {
    HOME: folder,
    LANG: 'C.UTF-8',
    ERL_EPMD_ADDRESS: LOOPBACK,
    ERL_EPMD_PORT: String(epmdPort),
    ERL_CRASH_DUMP_SECONDS: '0',
    // Makes the start script become the broker, so that signals reach it.
    RUNNING_UNDER_SYSTEMD: 'true',
    RABBITMQ_NODENAME: 'docket@localhost',
    RABBITMQ_DIST_PORT: String(nodePort),
    RABBITMQ_CONF_ENV_FILE: join(folder, 'rabbitmq-env.conf'),
    RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq.conf'),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, 'advanced.config'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'enabled_plugins'),
    RABBITMQ_MNESIA_BASE: join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_LOGS: '-',
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      '+sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}',
  };

  // Left to itself, Erlang starts a port mapper that listens on every interface and never stops.
  const epmd = await startDaemon({
    program: findProgram('epmd') ?? 'epmd',
    args: [],
    env,
    logFile: join(folder, 'epmd.log'),
    isReady: () => isListening(epmdPort),
  });
  const server = await ownServer(folder, () =>
    startDaemon({
      program,
      args: [],
      env,
      logFile: join(folder, 'rabbitmq.log'),
      isReady: async () => (await isListening(managementPort)) && isListening(port),
    }),
  );
  return {
    ...server,
    url: `amqp://${USER}:${password}@${LOOPBACK}:${port}`,
    managementUrl: `http://${LOOPBACK}:${managementPort}`,
    async close() {
      await server.stop('KILL');
      await epmd.stop();
      await server.close();
    },
  };
}

/** Makes an empty virtual host on that broker, and returns its AMQP URL. */
export async function createVhostOn({ url, managementUrl }: Broker): Promise<string> {
  const name = randomUUID();
  // The user who makes a virtual host gets every permission on it.
  const response = await fetch(`${managementUrl}/api/vhosts/${name}`, {
    method: 'PUT',
    headers: { authorization: `Basic ${btoa(`${USER}:${new URL(url).password}`)}`, 'content-type': 'application/json' },
  });
  if (!response.ok) throw new Error(`RabbitMQ refused a new virtual host: ${await response.text()}`);
  return `${url}/${name}`;
}
