import { once } from 'node:events';
import { Agent, request as post } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import pg from 'pg';
import { readSettings } from '../../src/config/index.js';
import { ChangeFeed } from '../../src/db/change-feed.js';
import { Pool } from '../../src/db/pool.js';
import { createLog } from '../../src/support/log.js';
import { plansApi } from '../plans/support.js';
import { printingApi } from '../printing/support.js';
import { request } from '../printing/samples.js';
import { openDeafSocket } from '../support/deaf-socket.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { readMetrics } from '../support/metrics.js';
import { createDatabase, createVhost, redisUrl } from '../support/servers.js';

// These tests wait out real timeouts, so they run side by side.
const endings = [];
afterAll(() => Promise.all(endings.map((end) => end())));

async function start(env, args = []) {
  const docket = await startDocket(env, args);
  endings.push(() => docket.stop());
  return docket;
}

async function proxyTo(url) {
  const proxy = await FaultProxy.start(url);
  endings.push(() => proxy.close());
  return proxy;
}

/** Returns a function that lets go. */
async function lock(url, table) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`begin; lock ${table} in exclusive mode`);
  return () => client.end();
}

const waitersOf = (docket) =>
  docket.sql(`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`);

test.concurrent('a statement on a silent connection fails, and a slow one is left to finish', async () => {
  const url = await createDatabase();
  const link = await proxyTo(url);
  const docket = await start({ DATABASE_URL: link.url }, ['--role', 'api']);
  const [byOrm, bySql] = ['{ apiKeys { nodes { id } } }', '{ restoreHold { lastActiveAt } }'];
  for (const query of [byOrm, bySql]) {
    // The pool gives out the connection that it had back last.
    await eventually(() => docket.query(query));
    link.abandon();
    expect((await docket.request(query)).errors).toMatchObject([{ extensions: { code: 'INTERNAL_SERVER_ERROR' } }]);
  }
  await eventually(() =>
    Promise.all([docket.query(byOrm), docket.query(bySql), printingApi(docket).submit(request())]),
  );

  await docket.sql(`create function slowly() returns trigger language plpgsql as 'begin perform pg_sleep(7); return new; end';
    create trigger slowly before insert on docket.print_requests execute function slowly()`);
  expect(await printingApi(docket).submit(request())).toEqual({ accepted: 1, userErrors: [] });
});

test.concurrent('a session that is cut off half-way through sending a statement loses its locks', async () => {
  const docket = await start({}, ['--role', 'api']);
  const link = await proxyTo(docket.env.DATABASE_URL);
  const pool = new Pool(readSettings({ ...docket.env, DATABASE_URL: link.url }, 'deployed'), createLog('silent'));
  endings.push(() => pool.close());
  const LOCK = 'select pg_advisory_xact_lock(1)';
  const cutOff = pool.transaction(async (tx) => {
    await tx.run(LOCK);
    void link.after(100_000, 'stall').then(() => {
      link.abandon();
      link.restore();
    });
    await tx.run('select length($1::text)', ['x'.repeat(5_000_000)]);
  });
  await expect(cutOff).rejects.toThrow('Postgres stopped answering');
  expect(await docket.sql(LOCK)).toHaveLength(1);
});

test.concurrent('a worker that freezes while it holds locks loses them to another', async () => {
  const frozen = await start({ SERVICE_NAME: 'example' });
  await frozen.sql(
    `insert into saved_applications (email, session, created_at) values ('a@example.com', '{}', now() - interval '60 days')`,
  );
  const unlock = await lock(frozen.env.DATABASE_URL, 'saved_applications');
  const { retentionRun } = await frozen.mutate('mutation { retentionRunStart { retentionRun { id } } }');
  await eventually(async () => expect(await waitersOf(frozen)).toHaveLength(1));
  frozen.process.kill('SIGSTOP');
  await unlock();

  const other = await frozen.another();
  endings.push(() => other.stop());
  const run = await other.subscribe(
    `subscription { retentionRunChanged(id: "${retentionRun.id}") { retentionRun { status } } }`,
  );
  await run.until((change) => change.retentionRun.status === 'SUCCEEDED');
  expect(await other.sql('select from saved_applications')).toEqual([]);
});

test.concurrent(
  'transactions that were cut off while they queued for a lock do not each take a turn at holding it',
  async () => {
    const url = await createDatabase();
    const link = await proxyTo(url);
    const docket = await start({ DATABASE_URL: link.url }, ['--role', 'api']);
    const direct = await start({ DATABASE_URL: url }, ['--role', 'api']);
    const plan = await plansApi(direct).plan();
    const unlock = await lock(url, 'docket.cases');
    const upsert = (client, reference) => plansApi(client).upsert(plan, [{ reference }]);
    const cutOff = Promise.allSettled(['a', 'b', 'c', 'd', 'e'].map((reference) => upsert(docket, reference)));
    await eventually(async () => expect(await waitersOf(direct)).toHaveLength(5));
    link.abandon();
    await unlock();
    await cutOff;
    expect(await eventually(() => upsert(direct, 'f'))).toMatchObject({ created: 1 });
  },
);

test.concurrent(
  'Docket starts without Redis or RabbitMQ, finds them later, and again after they go silent',
  async () => {
    const [redis, rabbitmq] = await Promise.all([redisUrl().then(proxyTo), createVhost().then(proxyTo)]);
    redis.cut();
    rabbitmq.cut();
    const docket = await start({ REDIS_URL: redis.url, AMQP_URL: rabbitmq.url });
    expect((await docket.fetch('/readyz')).status).toBe(200);
    const [{ key }] = await docket.sql(`select 'docket:' || id || ':jobs:repeat' as key from docket.installation`);
    const { schedules } = await docket.query('{ schedules { name } }');
    const client = new Redis(await redisUrl());
    endings.push(() => client.disconnect());
    const attached = (times) =>
      eventually(async () => {
        expect(await client.zcard(key)).toBe(schedules.length);
        expect(docket.output.match(/"Consuming"/g)).toHaveLength(times);
      });

    redis.restore();
    rabbitmq.restore();
    await attached(1);
    redis.abandon();
    rabbitmq.abandon();
    await client.del(key);
    await attached(2);
  },
);

test.concurrent(
  'a client that talks but never reads is not listened to, and is dropped like an abandoned one',
  async () => {
    const docket = await start({}, ['--role', 'api']);
    const [talker, abandoned] = await Promise.all([openDeafSocket(docket), openDeafSocket(docket)]);
    const ping = JSON.stringify({ type: 'ping', payload: { text: 'x'.repeat(1_000_000) } });
    const send = () => new Promise((resolve) => talker.send(ping, resolve));
    let megabytesTaken = 0;
    while (megabytesTaken < 200 && !(await send())) megabytesTaken++;
    expect(megabytesTaken).toBeLessThan(100);
    await eventually(async () => expect((await readMetrics(docket))('docket_open_sockets')).toBe(0));
    abandoned.terminate();
  },
);

test.concurrent('SIGTERM lets a request finish, and waits for no client that merely stays connected', async () => {
  const docket = await start({}, ['--role', 'api']);
  const deaf = await openDeafSocket(docket);
  connect(Number(docket.env.PORT), '127.0.0.1').on('error', () => undefined);
  const unlock = await lock(docket.env.DATABASE_URL, 'docket.print_requests');
  const agent = new Agent({ keepAlive: true });
  const headers = { ...docket.headers, 'content-type': 'application/json' };
  const query = 'mutation ($xml: [String!]!) { instructionsSubmit(xml: $xml) { accepted } }';
  const call = post(`${docket.url}/graphql`, { method: 'POST', agent, headers });
  call.end(JSON.stringify({ query, variables: { xml: request().xml } }));
  await eventually(async () => expect(await waitersOf(docket)).toHaveLength(1));

  const exit = docket.kill('SIGTERM');
  await eventually(() => expect(docket.fetch('/healthz')).rejects.toThrow());
  const [[answer]] = await Promise.all([once(call, 'response'), unlock()]);
  expect(await json(answer)).toEqual({ data: { instructionsSubmit: { accepted: 1 } } });
  expect(await exit).toBe(0);
  deaf.terminate();
});

test.concurrent('without Postgres, Docket says so and exits', async () => {
  const link = await proxyTo(await createDatabase());
  link.cut();
  await expect(start({ DATABASE_URL: link.url })).rejects.toThrow('Cannot use Postgres');
  const listener = new ChangeFeed({ connectionString: link.url }, createLog('silent'));
  await expect(listener.start()).rejects.toThrow('Cannot listen to Postgres');
});
