import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { createDatabase, startOwnRedis } from '../support/servers.js';

let docket, redis, postgres;
beforeAll(async () => {
  redis = await startOwnRedis();
  postgres = await FaultProxy.start(await createDatabase());
  docket = await startDocket({ REDIS_URL: redis.url, DATABASE_URL: postgres.url });
});
afterAll(async () => {
  await docket.stop();
  await Promise.all([redis.close(), postgres.close()]);
});

const WATCH = 'subscription { scheduleChanged { resync schedule { name paused lastSucceededAt } } }';
const setPaused = (verb) => docket.mutate(`mutation { schedule${verb}(name: "access-purge") { userErrors { code } } }`);
const purgeRan = ({ schedule }) => schedule?.name === 'access-purge' && schedule.lastSucceededAt;

test('a turn missed during a pause is made up on resuming', async () => {
  const watching = await docket.subscribe(WATCH);
  await setPaused('Pause');
  await docket.sql(
    `insert into docket.sign_in_links values ('old', now() - interval '1 day'), ('new', now() + interval '1 day')`,
  );
  await docket.sql(
    `update docket.schedules set next_run_at = now() - interval '1 day', last_succeeded_at = null where name = 'access-purge'`,
  );
  expect((await docket.query('{ concerns { kind } }')).concerns).toContainEqual({ kind: 'PAUSED_SCHEDULE' });
  await setPaused('Resume');
  expect((await watching.until(purgeRan)).schedule.paused).toBe(false);
  expect(await docket.sql('select secret_hash from docket.sign_in_links')).toEqual([{ secret_hash: 'new' }]);
});

test('the BullMQ schedulers come back after Redis is flushed, under the installation id', async () => {
  const [{ id, jobs }] = await docket.sql(
    'select id, (select count(*)::int from docket.schedules) as jobs from docket.installation',
  );
  const client = new Redis(redis.url);
  await client.flushall();
  await eventually(async () => expect(await client.zcard(`docket:${id}:jobs:repeat`)).toBe(jobs));
  expect((await client.keys('*')).filter((key) => !key.includes(id))).toEqual([]);
  client.disconnect();
});

test('without Redis, Docket stays ready, says so, and still runs jobs', async () => {
  await redis.stop();
  const watching = await docket.subscribe(WATCH);
  const before = new Date().toISOString();
  await docket.runJob('access-purge');
  await watching.until((change) => purgeRan(change) >= before);
  expect((await docket.fetch('/readyz')).status).toBe(200);
  expect((await docket.query('{ connections { name state } }')).connections).toContainEqual({
    name: 'Redis',
    state: 'DOWN',
  });
  await redis.start();
});

test('without Postgres it is alive but not ready, and subscribers are told to resync afterwards', async () => {
  const watching = await docket.subscribe(WATCH);
  postgres.cut();
  expect((await docket.fetch('/readyz')).status).toBe(503);
  expect((await docket.fetch('/healthz')).status).toBe(200);
  postgres.restore();
  expect(await watching.until(({ resync }) => resync)).toEqual({ resync: true, schedule: null });
  expect((await docket.fetch('/readyz')).status).toBe(200);
});

test('SIGTERM closes sockets and exits cleanly', async () => {
  const watching = await docket.subscribe(WATCH);
  expect(await docket.kill('SIGTERM')).toBe(0);
  expect(await watching.closed).toBe(1001);
});
