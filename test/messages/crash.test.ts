import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startCompaniesHouseStandIn } from '../../src/local/stand-ins/companies-house/index.js';
import { eventually } from '../support/eventually.js';
import { fileReport } from './filing.js';
import { openPostRoom } from './post-room.js';

const FILINGS = 1000;
const FILERS = 10;

let companiesHouse;
let room;
let workers = [];
beforeAll(async () => {
  companiesHouse = await startCompaniesHouseStandIn();
  const env = { ...companiesHouse.env, GOVNOTIFY_RATE_LIMIT: '1000000' };
  room = await openPostRoom(env, { perMinute: 1_000_000 }, ['--role', 'api']);
  workers = await Promise.all([1, 2, 3].map(() => room.docket.another({}, ['--role', 'worker'])));
});
afterAll(() => Promise.all([...workers.map((worker) => worker.stop()), room?.close(), companiesHouse.close()]));

test('three workers, killed mid-send and with replies lost, send each filer exactly one e-mail', async () => {
  const { docket, notify } = room;
  const addresses = Array.from({ length: FILINGS }, (_, index) => `filer${index}@example.com`);
  // Whoever made the request dies before the reply, since all three are killed.
  const killAll = () => Promise.all(workers.map((worker) => worker.kill('SIGKILL')));
  const deadLeases = [];
  async function restartAll() {
    const held = await docket.sql('select distinct lease from docket.messages where lease is not null');
    deadLeases.push(...held.map(({ lease }) => lease));
    await Promise.all(workers.map((worker) => worker.start()));
  }
  const crash = (to, accept) =>
    new Promise((resolve) => notify.inject({ to, accept, reply: 'reset', before: () => killAll().then(resolve) }));

  async function fileAll(queue) {
    const filer = async () => {
      while (queue.length > 0) await fileReport(docket, queue.shift());
    };
    await Promise.all(Array.from({ length: FILERS }, filer));
  }

  const crashes = [crash(addresses[251], true), crash(addresses[651], false)];
  addresses.forEach((to, index) => {
    if (index % 10 === 0) notify.inject({ to, accept: true, reply: 'reset' });
    if (index % 10 === 5) notify.inject({ to, accept: index % 20 === 5, reply: { status: 504 } });
  });
  await Promise.all([fileAll(addresses.slice(0, 400)), crashes[0].then(restartAll)]);
  await Promise.all([fileAll(addresses.slice(400)), crashes[1].then(restartAll)]);

  expect(deadLeases.length).toBeGreaterThan(1);
  await eventually(async () => {
    await room.skipWaits(deadLeases);
    expect(await docket.sql('select status, count(*)::int from docket.messages group by 1')).toEqual([
      { status: 'SENT', count: FILINGS },
    ]);
  });

  expect(notify.emails.map(({ to }) => to).sort()).toEqual(addresses.toSorted());
});
