import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { Drill } from './drill.js';
import { chooseFaults, FAULTS } from './faults.js';
import { Random } from './random.js';
import { checkShutdown } from './recovery.js';
import { buildRig, startServers } from './rig.js';

const QUEUES = ['messages', 'export_files', 'export_jobs', 'outbox', 'actions'];

let servers, rig, drill, sql, hurry;
beforeAll(async () => {
  servers = await startServers();
  rig = await buildRig(servers, { EXPORT_SCHEDULE: '* * * * * *', DELETE_EXPIRED_SCHEDULE: '*/3 * * * * *' });
  drill = new Drill(rig, new Random('short'), { faultEveryMs: 500, stepEveryMs: 400 });
  await drill.start(3000);
  sql = (text) => rig.apis[0].sql(text);
});
afterAll(async () => {
  clearInterval(hurry);
  await drill.close();
  await servers.close();
});

/** Unlike a full drill, this one cannot wait out leases and back-off, so it brings each due time closer. */
function hurryAlong() {
  const updates = QUEUES.map(
    (queue) => `update docket.${queue} set due_at = due_at - interval '10 s' where due_at > now()`,
  );
  const nudge = `select pg_notify('docket', '["nudge", null]')`;
  hurry = setInterval(() => [...updates, nudge].forEach((text) => sql(text).catch(() => undefined)), 1000);
}

test('a seed fixes the faults, and a long drill has every kind', () => {
  const names = Object.keys(FAULTS);
  const choose = (seed) => chooseFaults(names.length, new Random(seed));
  expect(choose('1')).toEqual(choose('1'));
  expect(choose('1')).not.toEqual(choose('2'));
  expect(choose('1').sort()).toEqual(names.sort());
});

test('a short drill loses and doubles nothing', async () => {
  const faults = [
    'Notify loses replies',
    'drop SFTP mid-file',
    'kill a worker',
    'flush Redis',
    'kill an API',
    'restart Postgres',
  ];
  await drill.underLoad(async () => {
    await drill.inflict(faults);
    // A slow machine gets less done between the faults.
    await eventually(() => expect(drill.counts()['e-mails sent']).toBeGreaterThan(20));
  });
  hurryAlong();
  expect(await drill.settle(90_000)).toEqual([]);
  expect(drill.struck).toEqual(expect.arrayContaining(faults.slice(2)));
});

/** Each breaks a guarantee behind Docket's back. The damage adds up, so each must be new to the checker. */
const SABOTAGE = [
  [
    'subscriber stale',
    `update docket.messages set status = 'FAILED', reason = 'Unannounced', finished_at = now()
     where status in ('SENT', 'DELIVERED') and position > (select min(position) from docket.messages)`,
  ],
  ['write lost', `update saved_applications set session = '{"page": -1}'`],
  ['write doubled', `insert into saved_applications (email, session) select email, session from saved_applications`],
  ['unexpired record deleted', 'delete from saved_applications'],
  [
    'letter doubled',
    `update docket.export_files set status = 'QUEUED', due_at = now(), parts_sent = 0, renaming_from = null
     where position = (select min(position) from docket.export_files)`,
  ],
  [
    'e-mail doubled',
    `update docket.messages set status = 'PENDING', due_at = now(), finished_at = null, sent_at = null, receipt = null, notify_id = null
     where position = (select min(position) from docket.messages)`,
  ],
  ['letter lost', loseNew('print_states', 'CANCELLED', '')],
  ['e-mail lost', loseNew('messages', 'CANCELLED', `new.due_at = null; new.finished_at = now(); new.reason = 'Lost';`)],
  ['expired record kept', `create rule keep as on delete to saved_applications do instead nothing`],
];

function loseNew(table, status, more) {
  return `create function lose_${table}() returns trigger language plpgsql as $$
            begin new.status = '${status}'; ${more} return new; end $$;
          create trigger lose before insert on docket.${table} for each row execute function lose_${table}()`;
}

/** What is on its way looks lost, so this waits until nothing is. */
const broken = () =>
  eventually(async () => {
    const breaches = await drill.check();
    expect(breaches.filter(({ detail }) => detail.endsWith(' waiting'))).toEqual([]);
    return breaches.map(({ guarantee }) => guarantee);
  });

test.each(SABOTAGE)('the checker reports "%s"', async (guarantee, sabotage) => {
  await eventually(async () => expect(await broken()).not.toContain(guarantee));
  await sql(sabotage);
  await eventually(async () => {
    if (sabotage.startsWith('create')) await drill.underLoad(async () => undefined);
    expect(await broken()).toContain(guarantee);
  });
});

test('the checker reports a process that died', async () => {
  rig.workers[0].process.kill('SIGKILL');
  await eventually(async () =>
    expect(await drill.check()).toContainEqual({ guarantee: 'not recovered', detail: 'worker-1 ended with SIGKILL' }),
  );
  expect(await checkShutdown(rig)).toEqual([{ guarantee: 'not recovered', detail: 'worker-1 did not stop cleanly' }]);
});
