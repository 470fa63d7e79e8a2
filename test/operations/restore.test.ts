import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { person, plansApi } from '../plans/support.js';
import { request } from '../printing/samples.js';
import { collect, printingApi } from '../printing/support.js';
import { file, SHORT_FORM } from '../reports/support.js';
import { eventually } from '../support/eventually.js';
import { createDatabase } from '../support/servers.js';
import { openOffice, postgresTool, saveForm } from './office.js';

const SENDING_JOBS = ['messages-send', 'printing-deliver', 'plans-execution'];

let office, restored, call, printing;
const printed = [];
const linesPrinted = () => {
  printed.push(...Object.values(collect(office.account)).flatMap((text) => text.trim().split('\n')));
  return printed.map((line) => line.split(':')[0]).sort();
};
const emailed = () => office.notify.emails.map(({ to }) => to.split('@')[0]).sort();
const forms = async () =>
  (await call('{ records(table: "saved_applications") { nodes { data } } }')).nodes.map(({ data }) => data.email);
const letter = (sampleUnitRef) => request({ sampleUnitRef });

const ALL_LETTERS = ['case', 'delivered', 'queued', 'waiting'];
const ALL_EMAILS = ['case', 'delivered', 'waiting'];

/** The backup catches work at every stage. All of that work is then done, and only then is the database lost. */
beforeAll(async () => {
  office = await openOffice();
  const { docket, plans, notify } = office;
  await office.printing.print(letter('delivered'));
  await file(docket, '09990001', SHORT_FORM, { email: 'delivered@example.com' });
  await notify.waitForEmails(1);

  for (const job of SENDING_JOBS) await docket.pauseJob(job);
  await file(docket, '09990002', SHORT_FORM, { email: 'waiting@example.com' });
  const queued = await office.printing.store(letter('queued'));
  await office.printing.submit(letter('waiting'));
  const plan = await plans.plan([person('case')]);
  const rules = [];
  for (const actionType of ['BSNL', 'BSNE']) rules.push(await plans.rule(plan, { name: actionType, actionType }));
  await saveForm(docket, { email: 'current@example.com' });
  await saveForm(docket, { email: 'expired@example.com', created_at: '2020-01-01T00:00:00Z' });
  const backup = postgresTool('pg_dump', ['-Fc', docket.env.DATABASE_URL]);

  for (const job of SENDING_JOBS) await plans.schedule('Resume', job);
  for (const { id } of rules) await plans.distributed(id);
  await office.printing.fileEnd(queued.id);
  await office.printing.jobEnd((await office.printing.run()).id);
  await notify.waitForEmails(3);
  await docket.kill();
  expect([linesPrinted(), emailed()]).toEqual([ALL_LETTERS, ALL_EMAILS]);

  const DATABASE_URL = await createDatabase();
  postgresTool('pg_restore', ['--no-owner', '--single-transaction', '--dbname', DATABASE_URL], backup);
  restored = await docket.another({ DATABASE_URL });
  ({ call } = printing = printingApi(restored));
  for (const job of SENDING_JOBS) await printing.schedule('Resume', job);
});
afterAll(() => Promise.all([office.stop(), restored?.stop()]));

test('every area’s data is back', async () => {
  expect(await forms()).toEqual(['current@example.com', 'expired@example.com']);
  const { reports, messages, printRequests, cases } = await restored.query(
    `{ reports { totalCount } messages { totalCount } printRequests { totalCount } cases { totalCount } }`,
  );
  expect([reports, messages, printRequests, cases].map(({ totalCount }) => totalCount)).toEqual([2, 2, 3, 1]);
});

test('Docket notices the restore, and takes writes but neither sends nor deletes, even when asked', async () => {
  expect(await call('{ concerns { kind } }')).toContainEqual({ kind: 'RESTORED' });
  expect(await call('{ restoreHold { lastActiveAt } }')).toEqual({ lastActiveAt: expect.any(String) });
  await file(restored, '09990003', SHORT_FORM, { email: 'new@example.com' });
  await restored.mutate('mutation { retentionRunStart { userErrors { message } } }');
  await printing.run();

  // Jobs start in the order asked for, so by the time that the harmless one has run, the others were refused.
  const watching = await restored.subscribe('subscription { scheduleChanged { schedule { name lastSucceededAt } } }');
  const asked = new Date().toISOString();
  for (const job of [...SENDING_JOBS, 'access-purge']) await restored.runJob(job);
  await watching.until(({ schedule }) => schedule?.name === 'access-purge' && schedule.lastSucceededAt >= asked);
  expect([linesPrinted(), emailed()]).toEqual([ALL_LETTERS, ALL_EMAILS]);
  expect(await forms()).toContain('expired@example.com');
});

test('after the release nothing goes twice: e-mails are looked up, and letters and rules wait for a person', async () => {
  await restored.mutate('mutation { restoreHoldRelease { userErrors { message } } }');
  await eventually(async () => {
    await restored.sql(`update docket.messages set due_at = now() where due_at > now() and lease is null`);
    await restored.runJob('messages-send');
    expect(await call('{ messages(status: PENDING) { totalCount } }')).toEqual({ totalCount: 0 });
  });
  await printing.print(letter('new'));
  await eventually(async () => expect(await forms()).toEqual(['current@example.com']));

  expect([linesPrinted(), emailed()]).toEqual([[...ALL_LETTERS, 'new'].sort(), [...ALL_EMAILS, 'new'].sort()]);
  expect((await plansApi(restored).concerns()).sort()).toEqual(['HELD_LETTERS', 'MISSED_RULES', 'UNCERTAIN_FILES']);
});

test('a restart is no restore, and `docket hold` is for a snapshot that looks like one', async () => {
  await restored.kill();
  await restored.start();
  expect(await call('{ restoreHold { lastActiveAt } }')).toBeNull();
  expect((await restored.cli(['hold'])).code).toBe(0);
  expect(await call('{ restoreHold { lastActiveAt } }')).not.toBeNull();
});
