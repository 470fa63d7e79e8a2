import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { handOver, unprivilegedAccount } from '../../src/local/servers/account.js';
import { startDocket } from '../support/docket.js';
import { freePort, startOwnPostgres, startOwnRabbitMq, startOwnRedis, temporaryFolder } from '../support/servers.js';

let docket, servers;

const overTls = (url, scheme, port) => url.replace(/^\w+/, scheme).replace(/127\.0\.0\.1:\d+/, `localhost:${port}`);

beforeAll(async () => {
  const folder = await temporaryFolder('tls');
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', certificate, ...subject],
    { stdio: 'pipe' },
  );
  await chmod(folder, 0o755);
  await handOver(unprivilegedAccount('postgres'), key);

  const [redisPort, amqpPort] = [await freePort(), await freePort()];
  servers = await Promise.all([
    startOwnPostgres({ ssl: 'on', ssl_cert_file: certificate, ssl_key_file: key, fsync: 'off' }),
    startOwnRedis(),
    startOwnRabbitMq([
      `listeners.ssl.1 = 127.0.0.1:${amqpPort}`,
      `ssl_options.certfile = ${certificate}`,
      `ssl_options.keyfile = ${key}`,
    ]),
  ]);
  const [postgres, redis, rabbit] = servers;
  const client = new Redis(redis.url);
  await client.config(
    'SET',
    'tls-cert-file',
    certificate,
    'tls-key-file',
    key,
    'tls-auth-clients',
    'no',
    'tls-port',
    redisPort,
  );
  client.disconnect();

  docket = await startDocket({
    DATABASE_URL: `${overTls(postgres.url, 'postgres', new URL(postgres.url).port)}?sslmode=verify-full`,
    REDIS_URL: overTls(redis.url, 'rediss', redisPort),
    AMQP_URL: overTls(rabbit.url, 'amqps', amqpPort),
    NODE_EXTRA_CA_CERTS: certificate,
  });
});

afterAll(async () => {
  await docket?.stop();
  await Promise.all(servers.map((server) => server.close()));
});

test('Docket runs with TLS to Postgres, Redis and RabbitMQ', async () => {
  const { connections, schedules } = await docket.query('{ connections { name state } schedules { name } }');
  expect(connections.slice(0, 3)).toEqual(['Postgres', 'Redis', 'RabbitMQ'].map((name) => ({ name, state: 'UP' })));
  expect(schedules).not.toEqual([]);
});

test('a certificate that nobody vouches for is refused by all three', async () => {
  const { stdout } = await docket.cli(['doctor'], { NODE_EXTRA_CA_CERTS: '' });
  for (const name of ['Postgres', 'Redis', 'RabbitMQ'])
    expect(stdout).toMatch(new RegExp(`DOWN +${name}: self.signed certificate`));
});
