import { expect, test } from '@jest/globals';
import amqp from 'amqplib';
import { Redis } from 'ioredis';
import { readdir } from 'node:fs/promises';
import pg from 'pg';
import SftpClient from 'ssh2-sftp-client';
import { FaultProxy } from '../support/fault-proxy.js';
import { createDatabase, createSftpAccount, createVhost, redisUrl, startOwnPostgres } from '../support/servers.js';

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

test('each database is new and empty', async () => {
  await query(await createDatabase(), 'CREATE TABLE letters ()');
  expect(await query(await createDatabase(), "SELECT to_regclass('letters') AS found")).toEqual([{ found: null }]);
});

test('a Postgres killed outright comes back with its data', async () => {
  const postgres = await startOwnPostgres();
  try {
    await query(postgres.url, 'CREATE TABLE letters AS SELECT 1 AS id');
    await postgres.restart('KILL');
    expect(await query(postgres.url, 'TABLE letters')).toEqual([{ id: 1 }]);
  } finally {
    await postgres.close();
  }
});

test('each virtual host is new and empty', async () => {
  for (const url of [await createVhost(), await createVhost()]) {
    const connection = await amqp.connect(url);
    const channel = await connection.createConfirmChannel();
    expect(await channel.assertQueue('letters')).toMatchObject({ messageCount: 0 });
    channel.sendToQueue('letters', Buffer.from('hello'));
    await channel.waitForConfirms();
    await connection.close();
  }
});

test('OpenSSH takes the key and the password', async () => {
  const { host, port, username, password, privateKey, directory } = await createSftpAccount();
  const logins = password ? { key: { privateKey }, password: { password } } : { key: { privateKey } };
  for (const [name, secret] of Object.entries(logins)) {
    const sftp = new SftpClient();
    await sftp.connect({ host, port, username, ...secret });
    await sftp.put(Buffer.from('hello'), `${directory}/${name}`);
    await sftp.end();
  }
  expect(await readdir(directory)).toEqual(Object.keys(logins));
});

test('the fault proxy loses replies, holds requests back and cuts connections', async () => {
  const proxy = await FaultProxy.start(await redisUrl());
  const redis = new Redis(proxy.url, { retryStrategy: null, lazyConnect: true });
  const direct = new Redis(await redisUrl());
  const key = `proxy-${proxy.port}`;
  await redis.connect();

  await Promise.all([proxy.after(1, 'stall'), void redis.del(key)]);
  const held = redis.rpush(key, 'held');
  expect(await direct.llen(key)).toBe(0);
  proxy.restore();
  expect(await held).toBe(1);
  await direct.del(key);

  proxy.dropReplies();
  const unanswered = redis.rpush(key, 'arrived');
  expect(await direct.blpop(key, 0)).toEqual([key, 'arrived']);
  await Promise.all([expect(unanswered).rejects.toThrow('closed'), proxy.close(), direct.quit()]);
});
