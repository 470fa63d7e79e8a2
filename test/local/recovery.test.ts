import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findHolder, takeLock } from '../../src/local/home-lock.js';
import { isListening } from '../../src/local/servers/ports.js';
import { startPostgres } from '../../src/local/servers/postgres.js';
import { freePort, temporaryFolder } from '../support/servers.js';

let folder: string;

beforeAll(async () => {
  folder = await temporaryFolder('recovery');
});
afterAll(() => rm(folder, { recursive: true }));

test('of many starts that find a dead holder, exactly one takes the home', async () => {
  const locks = join(folder, 'lock');
  await mkdir(locks);
  // A process id that has passed to another program.
  await symlink(JSON.stringify({ pid: process.pid, port: await freePort() }), join(locks, '9'));

  for (let round = 0; round < 5; round++) {
    expect(await findHolder(locks)).toBeUndefined();
    const winners = (await Promise.all(Array.from({ length: 8 }, () => takeLock(locks)))).filter(Boolean);
    expect(await findHolder(locks)).toMatchObject({ pid: process.pid });
    for (const winner of winners) winner!.release();
    expect(winners).toHaveLength(1);
  }
});

test('a Postgres left running is stopped, but not a program that has its old process id', async () => {
  const directory = join(folder, 'postgres');
  const leftover = await startPostgres({ directory });
  const second = await startPostgres({ directory });
  await leftover.exited;
  await second.stop();

  const bystander = spawn('cat');
  await writeFile(join(directory, 'data/postmaster.pid'), `${bystander.pid}\n${directory}\n0\n${await freePort()}\n`);
  const third = await startPostgres({ directory });
  expect(await isListening(Number(new URL(third.url).port))).toBe(true);
  await third.stop();
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
  bystander.kill();
});
