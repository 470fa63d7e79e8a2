import { startCompaniesHouseStandIn } from '../../src/local/stand-ins/companies-house/index.js';
import { startNotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { NEVER } from '../support/calendar.js';
import { ADMIN_KEY } from '../support/docket.js';
import {
  createDatabaseOn,
  createSftpAccountOn,
  createVhostOn,
  startOwnOpenSsh,
  startOwnPostgres,
  startOwnRabbitMq,
  startOwnRedis,
} from '../support/servers.js';
import { Callers } from './callers.js';
import { Instance } from './instance.js';
import { Printer } from './printer.js';

export type Servers = Awaited<ReturnType<typeof startServers>>;
export type Rig = Awaited<ReturnType<typeof buildRig>>;

/** Servers that may be broken, for one drill at a time. */
export async function startServers() {
  const [postgres, redis, rabbitmq, openssh] = await Promise.all([
    startOwnPostgres(),
    startOwnRedis(),
    startOwnRabbitMq(),
    startOwnOpenSsh(),
  ]);
  const close = () => Promise.all([postgres, redis, rabbitmq, openssh].map((server) => server.close()));
  return { postgres, redis, rabbitmq, openssh, close };
}

/** A new installation: two API instances and two workers, with Docket's default leases, timeouts and back-off. */
export async function buildRig(servers: Servers, settings = {}) {
  const [databaseUrl, amqpUrl, account, notify, house] = await Promise.all([
    createDatabaseOn(servers.postgres.url),
    createVhostOn(servers.rabbitmq),
    createSftpAccountOn(servers.openssh.login),
    startNotifyStandIn(),
    startCompaniesHouseStandIn(),
  ]);
  const env = {
    ...account.env,
    ...notify.env,
    ...house.env,
    DATABASE_URL: databaseUrl,
    REDIS_URL: servers.redis.url,
    AMQP_URL: amqpUrl,
    DOCKET_ADMIN_KEY: ADMIN_KEY,
    BANK_HOLIDAYS_URL: 'http://127.0.0.1:9/',
    UPDATE_BANK_HOLIDAYS_SCHEDULE: NEVER,
    SERVICE_NAME: 'example',
    EXPORT_SCHEDULE: '*/5 * * * * *',
    DELETE_EXPIRED_SCHEDULE: '*/15 * * * * *',
    ...settings,
  };
  const pair = (role) => Promise.all([1, 2].map((number) => Instance.create(role, number, env)));
  const [apis, workers] = [await pair('api'), await pair('worker')];
  const instances = [...apis, ...workers];
  const printer = new Printer(account.directory);
  notify.sendReceiptsTo(apis[0].url);

  async function close() {
    printer.close();
    await Promise.all([...instances, notify, house].map((part) => part.close()));
  }

  return { servers, env, apis, workers, instances, callers: new Callers(apis), printer, notify, close };
}
