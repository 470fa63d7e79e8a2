import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import { bundledHolidays } from '../../src/domain/retention/bundled-holidays.js';
import { bankHolidayFeed, startBankHolidaysStandIn } from '../../src/local/stand-ins/bank-holidays.js';
import { GET, holdOpen, someoneWaitsForALock, startRecords } from '../records/support.js';
import { clearOfMidnight } from '../support/calendar.js';
import { eventually } from '../support/eventually.js';

let docket, feed;
const today = () => DateTime.now().setZone('Europe/London').startOf('day');
const eightDatesIn = (year) => [1, 2, 3, 4, 5, 6, 7, 8].map((day) => `${year}-02-0${day}`);

beforeAll(async () => {
  feed = await startBankHolidaysStandIn();
  docket = await startRecords({ BANK_HOLIDAYS_URL: feed.url });
});
afterAll(() => Promise.all([docket.stop(), feed.close()]));
beforeEach(async () => {
  await clearOfMidnight('Europe/London');
  await docket.sql('truncate applications, applicants, uploads');
});

const RUN = 'id status trigger rowsDeleted outcomes { rule { table days } rowsDeleted rowsBlocked rowsHeld error }';
const start = async () =>
  (await docket.mutate('mutation { retentionRunStart { retentionRun { id } userErrors { message } } }')).retentionRun
    .id;

async function endOf(id) {
  const changes = await docket.subscribe(
    `subscription ($id: ID) { retentionRunChanged(id: $id) { retentionRun { ${RUN} } } }`,
    { id },
  );
  return (await changes.until(({ retentionRun }) => ['SUCCEEDED', 'FAILED'].includes(retentionRun.status)))
    .retentionRun;
}

const run = async () => endOf(await start());
const count = async (table) => (await docket.sql(`select count(*)::int from ${table}`))[0].count;
const concernKinds = async () => (await docket.query('{ concerns { kind } }')).concerns.map(({ kind }) => kind);
const schedule = (verb) =>
  docket.mutate(`mutation { schedule${verb}(name: "retention-delete") { userErrors { message } } }`);
const clear = () => docket.rest('DELETE', '/applications/clear/all/created_at/older/1/calendar');
const addDrafts = (rows, age = '60 days') =>
  docket.sql(
    `insert into applications (email, session, created_at) select 'a@example.com', '{}', now() - $2::interval from generate_series(1, $1)`,
    [rows, age],
  );

test('the preview, the expiring list and a run all agree with the dates that rows show', async () => {
  const anchors = [...Array(16).keys(), 179, 180, 181].flatMap((age) => {
    const midnight = today().minus({ days: age });
    return [midnight.toISO(), midnight.minus(1).toISO()];
  });
  const rows = anchors.flatMap((created_at) =>
    [null, created_at].map((submitted_at) => ({ email: 'a', session: {}, created_at, submitted_at })),
  );
  const { json: saved } = await docket.rest('POST', '/applications', rows);
  const date = (offset) => today().plus({ days: offset }).toISODate();
  const expiringBy = (offset) => saved.filter(({ expires_at }) => expires_at <= date(offset));

  const { retentionPreview, expiringRecords } = await docket.query(`{
    retentionPreview(days: 10) { table dueNow upcoming { date count } }
    expiringRecords(table: "applications", withinDays: 2, first: 100) { nodes { key expiresAt } } }`);
  expect(retentionPreview[0]).toEqual({
    table: 'applications',
    dueNow: expiringBy(-1).length,
    upcoming: [...Array(10).keys()].map((offset) => ({
      date: date(offset + 1),
      count: expiringBy(offset).length - expiringBy(offset - 1).length,
    })),
  });
  expect(expiringRecords.nodes).toEqual(
    expiringBy(2).map(({ id, expires_at }) => ({ key: String(id), expiresAt: expires_at })),
  );

  expect(await run()).toMatchObject({ status: 'SUCCEEDED', trigger: 'REQUEST', rowsDeleted: expiringBy(-1).length });
  const kept = saved.filter(({ expires_at }) => expires_at >= date(0));
  expect(await docket.sql('select id from applications order by id')).toEqual(kept.map(({ id }) => ({ id })));
  expect(Math.min(kept.length, expiringBy(-1).length)).toBeGreaterThan(10);
});

test('a rule can name another table, with no key and a date for its anchor; null anchors stay', async () => {
  const dates = [2, 3].map((days) => today().minus({ days }).toISODate());
  await docket.sql(`insert into uploads values ('kept', $1), ('gone', $2), ('undated', null)`, dates);
  await run();
  expect(await docket.sql('select url from uploads')).toEqual([{ url: 'kept' }, { url: 'undated' }]);
});

test('the rules are given in plain words', async () => {
  const { retentionRules } = await docket.query('{ retentionRules { filter period description } }');
  const description = 'Drafts in applications are kept for 5 business days after created_at.';
  expect(retentionRules[1]).toEqual({ filter: 'DRAFT', period: 'BUSINESS', description });
});

test('a row blocked by a foreign key is reported and keeps no other', async () => {
  await docket.sql(
    `insert into applicants select n, 'private' || n, now() - interval '2 years' from generate_series(1, 50) n`,
  );
  await docket.sql(
    `insert into applications (email, session, applicant_id, created_at) values ('a', '{}', 7, now()), ('a', '{}', 8, '2020-01-01')`,
  );
  const result = await run();
  expect(result).toMatchObject({ status: 'FAILED', rowsDeleted: 50 });
  expect(result.outcomes.find(({ rule }) => rule.table === 'applicants')).toMatchObject({
    rowsDeleted: 49,
    rowsBlocked: 1,
  });
  expect(JSON.stringify(await docket.sql('select * from docket.retention_runs')) + docket.output).not.toContain(
    'private',
  );
  expect(await concernKinds()).toContain('FAILED_RETENTION');

  await docket.sql('delete from applications');
  expect(await run()).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 1 });
  expect(await concernKinds()).not.toContain('FAILED_RETENTION');
});

test('a row that a trigger protects keeps no other', async () => {
  await addDrafts(100);
  await docket.sql(`create function refuse() returns trigger language plpgsql as 'begin raise exception ''no''; end';
    create trigger protect before delete on applications for each row when (old.id % 50 = 0) execute function refuse()`);
  const result = await run();
  await docket.sql('drop trigger protect on applications');
  expect(result.outcomes.find(({ rule }) => rule.days === 5)).toMatchObject({ rowsDeleted: 98, rowsBlocked: 2 });
});

test('a row that a trigger keeps in silence is reported', async () => {
  await addDrafts(10);
  await docket.sql(`create function skip() returns trigger language plpgsql as 'begin return null; end';
    create trigger keep before delete on applications for each row when (old.id % 10 = 0) execute function skip()`);
  const { status, outcomes } = await run();
  await docket.sql('drop trigger keep on applications');
  expect([status, outcomes.find(({ rule }) => rule.days === 5)]).toMatchObject([
    'FAILED',
    { rowsDeleted: 9, rowsBlocked: 1 },
  ]);
});

test('a chain of foreign keys is cleared in one run, whatever the order of its tables', async () => {
  await docket.sql(`alter table applicants add first_application int references applications;
    alter table uploads add applicant int references applicants;
    alter table applications drop constraint applications_applicant_id_foreign`);
  await addDrafts(1);
  await docket.sql(`insert into applicants select 1, 'a', '2020-01-01', now(), id from applications;
    insert into uploads values ('a', '2020-01-01', 1)`);
  const result = await run();
  await docket.sql(`alter table applicants drop first_application; alter table uploads drop applicant;
    alter table applications add foreign key (applicant_id) references applicants`);
  expect(result).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 3 });
});

test('a rule that fails is reported and stops no other', async () => {
  await addDrafts(3);
  await docket.sql(`insert into uploads values ('a', now()); alter table uploads rename uploaded_on to moved`);
  const { status, rowsDeleted, outcomes } = await run();
  await docket.sql('alter table uploads rename moved to uploaded_on');
  expect([status, rowsDeleted]).toEqual(['FAILED', 3]);
  expect(outcomes.filter(({ error }) => error)).toMatchObject([{ rule: { table: 'uploads' } }]);
});

test('a row submitted during a run survives it', async () => {
  await addDrafts(20);
  const commit = await holdOpen(
    docket,
    'update applications set submitted_at = now() where id = (select max(id) from applications)',
  );
  const id = await start();
  await someoneWaitsForALock(docket);
  await commit();
  expect(await endOf(id)).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 19 });
  expect(await count('applications')).toBe(1);
});

test('a run cut short by a crash carries on, and one missed meanwhile is made up', async () => {
  await addDrafts(30_000);
  const commit = await holdOpen(
    docket,
    'select from applications where id = (select max(id) from applications) for update',
  );
  const id = await start();
  await someoneWaitsForALock(docket);
  await docket.kill();
  await commit();
  expect(await count('applications')).toBeLessThan(30_000);
  await docket.sql(`update docket.schedules set next_run_at = now() - interval '1 day' where name = 'retention'`);
  await docket.start();

  expect(await endOf(id)).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 30_000 });
  await eventually(async () => {
    const { retentionRuns } = await docket.query('{ retentionRuns(first: 1) { nodes { trigger status } } }');
    expect(retentionRuns.nodes).toEqual([{ trigger: 'SCHEDULE', status: 'SUCCEEDED' }]);
  });
});

test('nothing is deleted while deletion is paused', async () => {
  await addDrafts(2);
  await schedule('Pause');
  const id = await start();
  expect((await clear()).status).toBe(503);
  expect([await start(), await count('applications')]).toEqual([id, 2]);
  await docket.runJob('retention-delete');
  expect((await endOf(id)).rowsDeleted).toBe(2);
  await schedule('Resume');
});

test('a pause stops a run that is under way, and it carries on afterwards', async () => {
  await addDrafts(5000);
  const commit = await holdOpen(docket, 'select from applications order by id limit 1 for update');
  const clearing = clear();
  await someoneWaitsForALock(docket);
  await schedule('Pause');
  await commit();
  expect((await clearing).status).toBe(503);
  const left = await count('applications');
  await schedule('Resume');
  await docket.runJob('retention-delete');
  const [{ id }] = (await docket.query('{ retentionRuns(first: 1) { nodes { id } } }')).retentionRuns.nodes;
  expect(await endOf(id)).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 5000 });
  expect(left).toBeGreaterThan(0);
});

test('a clear deletes nothing while a restored database is on hold', async () => {
  await addDrafts(2);
  await docket.sql('update docket.installation set checked_fingerprint = null');
  const { status } = await clear();
  await docket.mutate('mutation { restoreHoldRelease { userErrors { message } } }');
  expect([status, await count('applications')]).toEqual([503, 2]);
});

test('a viewer cannot start a run, nor can a key limited to some tables', async () => {
  for (const client of [
    await docket.withKey(['RETENTION_READ']),
    await docket.withKey(['RETENTION_RUN'], ['reports']),
  ]) {
    const { errors } = await client.request('mutation { retentionRunStart { retentionRun { id } } }');
    expect(errors[0].extensions.code).toBe('FORBIDDEN');
  }
});

describe('bank holidays', () => {
  const known = async (client = docket) => (await client.query('{ bankHolidays { lastYear dates } }')).bankHolidays;
  async function refresh(body, status?) {
    const lastRun = async () =>
      (await docket.sql(`select last_error, last_succeeded_at from docket.schedules where name = 'bank-holidays'`))[0];
    await docket.sql(
      `update docket.schedules set last_error = null, last_succeeded_at = null where name = 'bank-holidays'`,
    );
    feed.answerWith(body, status);
    await docket.runJob('bank-holidays');
    await eventually(async () => expect(Object.values(await lastRun())).not.toEqual([null, null]));
    return (await lastRun()).last_error;
  }

  test('a refresh reaches every instance, replaces its own years and keeps older ones', async () => {
    const other = await docket.another({ RECORDS_PORT: '' }, ['--role', 'api']);
    try {
      const [{ id }] = (
        await docket.rest('POST', '/applications', { email: 'a', session: {}, created_at: '2025-06-02T12:00:00Z' })
      ).json;
      const expiry = async () => (await other.query(GET, { table: 'applications', key: id })).record.expiresAt;
      expect(await expiry()).toBe('2025-06-09');
      const moved = bundledHolidays('england-and-wales').filter(
        (date) => date.startsWith('2025') && date !== '2025-05-26',
      );
      expect(await refresh(bankHolidayFeed(() => [...moved, '2025-06-04']))).toBeNull();
      await eventually(async () => expect(await expiry()).toBe('2025-06-10'));
      const { dates } = await known(other);
      expect([dates.includes('2012-06-05'), dates.includes('2025-05-26')]).toEqual([true, false]);
    } finally {
      await other.stop();
    }
  });

  test.each([
    ['an error', {}, 503],
    ['a web page', '<html>', 200],
    ['an impossible date', bankHolidayFeed(() => [...eightDatesIn(2024), '2024-02-30']), 200],
    ['part of a year', bankHolidayFeed(() => ['2024-12-25']), 200],
  ])('%s changes nothing', async (_name, body, status) => {
    const before = await known();
    expect(await refresh(body, status)).toEqual(expect.any(String));
    expect(await known()).toEqual(before);
  });

  test('a feed may be 1 MB, and a larger one changes nothing and says why', async () => {
    const padded = (dates, length) => ({ ...bankHolidayFeed(() => dates), padding: 'x'.repeat(length) });
    const before = await known();
    expect(await refresh(padded(eightDatesIn(2013), 1_000_000))).toContain('over 1 MB');
    expect(await known()).toEqual(before);
    expect(await refresh(padded(eightDatesIn(2013), 990_000))).toBeNull();
  });

  test('deletion past the last known year is held and reported', async () => {
    // A year stored with no dates is unknown, and so is every year after it.
    const { year } = today().minus({ days: 60 });
    await docket.sql(
      `insert into docket.bank_holidays values ('england-and-wales', $1, '{}') on conflict (division, year) do update set dates = '{}'`,
      [year],
    );
    await docket.sql(
      `insert into applications (email, session, created_at) values ('certain', '{}', make_date($1, 1, 1) - 30)`,
      [year],
    );
    await addDrafts(4);
    const { status, outcomes, rowsDeleted } = await run();
    expect([status, rowsDeleted, await count('applications')]).toEqual(['FAILED', 1, 4]);
    expect(outcomes.find(({ rule }) => rule.days === 5)).toMatchObject({
      rowsHeld: 4,
      error: expect.stringContaining('bank holidays'),
    });
    expect(await concernKinds()).toContain('BANK_HOLIDAYS_RUNNING_OUT');

    await refresh(bankHolidayFeed(() => eightDatesIn(year)));
    expect(await run()).toMatchObject({ status: 'SUCCEEDED', rowsDeleted: 4 });
  });
});
