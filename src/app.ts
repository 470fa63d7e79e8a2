import type { Settings } from './config/index.js';
import { ChangeFeed } from './db/change-feed.js';
import { Database } from './db/database.js';
import { connectionConfig } from './db/pool.js';
import { Access } from './domain/access/index.js';
import type { Area, Core } from './domain/area.js';
import { BrokerOutbox } from './domain/broker/outbox.js';
import type { Docket } from './domain/docket.js';
import { Messages } from './domain/messages/index.js';
import { Operations } from './domain/operations/index.js';
import { Plans } from './domain/plans/index.js';
import { Printing } from './domain/printing/index.js';
import { Records } from './domain/records/index.js';
import { Reports } from './domain/reports/index.js';
import { Retention } from './domain/retention/index.js';
import { Broker } from './gateways/amqp/broker.js';
import { createLog } from './support/log.js';

export type Role = 'api' | 'worker';
type Stop = () => Promise<void>;

/** Wires the areas together, without connecting to anything. */
export async function wireDocket(settings: Settings): Promise<Docket> {
  const log = createLog(settings.logLevel);
  const db = await Database.open(settings, log);
  const changes = new ChangeFeed(connectionConfig(settings), log);
  const core: Core = { settings, log, db, changes };

  const access: Access = new Access(core, { servedTables: () => records.tableNames });
  const outbox = new BrokerOutbox(core, settings.amqpUrl ? new Broker(settings.amqpUrl) : undefined);
  const printing = new Printing(core, { outbox });
  const records = new Records(core, { access });
  const retention = new Retention(core, { records });
  const messages = new Messages(core);
  const reports = new Reports(core, { messages });
  const plans = new Plans(core, { outbox, printing, messages, reports, records });

  const areas: Area[] = [outbox, printing, records, retention, messages, reports, plans];
  const operations = new Operations(core, areas);

  async function close(): Promise<void> {
    for (const area of areas.toReversed()) await area.stop?.();
    await changes.close();
    await db.close();
  }

  return { ...core, access, outbox, operations, printing, records, retention, messages, reports, plans, close };
}

/** Connects and migrates. Nothing listens or runs on a schedule yet. */
export async function openDocket(settings: Settings): Promise<Docket> {
  const docket = await wireDocket(settings);
  await docket.db.migrate();
  await docket.changes.start();
  for (const area of docket.operations.areas) await area.start?.();
  return docket;
}

/** Starts the roles. The returned function lets work in hand finish, then stops them. */
export async function serve(docket: Docket, roles: Role[]): Promise<Stop> {
  // Loaded only here, so that the other commands start sooner.
  const [{ startWorker }, { startHttpServer }, { startRecordsListener }] = await Promise.all([
    import('./jobs/index.js'),
    import('./http/server.js'),
    import('./http/records/index.js'),
    // Ahead of need, or the first e-mail would wait for it.
    import('./gateways/notify/notify.js'),
  ]);
  await docket.records.service.migrateAndCheck();
  const servesApi = roles.includes('api');
  const stops: Stop[] = [];
  if (roles.includes('worker')) stops.push(await startWorker(docket));
  if (servesApi) stops.push(await startRecordsListener(docket));
  // Last, so that /readyz answers only once everything else is up.
  stops.push(await startHttpServer(docket, servesApi));
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}
