import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import pg from 'pg';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { freePort } from '../support/servers.js';

let docket;
beforeAll(async () => (docket = await startDocket({ MAX_CONCURRENT_REQUESTS: '3' })));
afterAll(() => docket.stop());

test('metrics need a key, and give backlogs, schedules and latency', async () => {
  expect((await docket.client().fetch('/metrics')).status).toBe(401);
  await docket.sql(`insert into docket.outbox (route, content_type, message_id, body, created_at)
                    values ('{}', 'text/plain', '1', '', now() - interval '1 hour')`);
  const monitor = await docket.withKey(['OPERATIONS_READ']);
  const metrics = await (await monitor.fetch('/metrics')).text();
  expect(metrics).toContain('docket_backlog_items{name="AMQP messages"} 1\n');
  expect(metrics).toMatch(/docket_backlog_oldest_age_seconds{name="AMQP messages"} 36\d\d/);
  expect(metrics).toContain('docket_concerns{kind="UNPUBLISHED_AMQP_MESSAGES"} 1\n');
  expect(metrics).toMatch(/docket_http_request_duration_seconds_count{route="\/graphql",status="200"} [1-9]/);
  const [, answered] = /_seconds_count{route="\/graphql",status="200"} (\d+)/.exec(metrics);
  expect(metrics).toContain(`_seconds_bucket{le="+Inf",route="/graphql",status="200"} ${answered}\n`);
  for (const name of readFileSync('docs/alerts.yml', 'utf8').match(/docket_\w+/g))
    expect(metrics).toContain(`\n${name}`);
});

test("each answer has a request id, which a fault's log line carries", async () => {
  expect((await docket.fetch('/readyz')).headers.get('x-request-id')).toMatch(/^\w+-\d+$/);
  await docket.sql('alter table docket.audit_entries rename to elsewhere');
  await docket.client({ ...docket.headers, 'x-request-id': 'from-the-proxy' }).request('{ auditLog { totalCount } }');
  await docket.sql('alter table docket.elsewhere rename to audit_entries');
  await eventually(() => expect(docket.output).toMatch(/"reqId":"from-the-proxy".*A GraphQL operation failed/));
});

test('an overloaded server sheds requests with 503, stays alive, and recovers', async () => {
  const blocker = new pg.Client(docket.env.DATABASE_URL);
  await blocker.connect();
  await blocker.query('begin; lock docket.api_keys');
  const requests = Array.from({ length: 4 }, () => docket.request('{ apiKeys { totalCount } }'));
  expect(await Promise.race(requests)).toMatchObject({ status: 503 });
  expect((await docket.fetch('/healthz')).status).toBe(200);
  await blocker.end();
  expect((await Promise.all(requests)).map(({ status }) => status).sort()).toEqual([200, 200, 200, 503]);
  expect((await docket.fetch('/readyz')).status).toBe(200);
});

test('deeply nested JSON is refused on both transports', async () => {
  const query = '{ __typename }';
  const variables = { deep: JSON.parse('['.repeat(200) + ']'.repeat(200)) };
  const refusal = [{ message: expect.stringContaining('100 levels') }];
  expect(await docket.request(query, variables)).toMatchObject({ status: 400, errors: refusal });
  await expect(docket.socket().iterate({ query, variables }).next()).rejects.toMatchObject(refusal);
});

test('doctor says what is up, what is off, and how to fix what is wrong', async () => {
  const well = await docket.cli(['doctor']);
  expect(well).toMatchObject({ code: 0, stdout: expect.stringMatching(/UP +Postgres\nUP +Redis\nOFF +RabbitMQ: Set/) });

  const nowhere = `user:secret@127.0.0.1:${await freePort()}`;
  const ill = await docket.cli(['doctor'], {
    DATABASE_URL: `postgres://${nowhere}/x`,
    REDIS_URL: `redis://${nowhere}`,
    AMQP_URL: `amqp://${nowhere}`,
  });
  expect(ill.code).toBe(1);
  for (const name of ['DATABASE_URL', 'REDIS_URL', 'AMQP_URL'])
    expect(ill.stdout).toMatch(new RegExp(`DOWN .*ECONNREFUSED.*${name}`));
  expect(ill.stdout + ill.stderr).not.toContain('secret');

  expect(await docket.cli(['doctor'], { TIME_ZONE: 'Mars' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('TIME_ZONE'),
  });
});
