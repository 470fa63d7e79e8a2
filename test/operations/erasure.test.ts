import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { person } from '../plans/support.js';
import { request } from '../printing/samples.js';
import { collect } from '../printing/support.js';
import { file, SHORT_FORM, signIn } from '../reports/support.js';
import { eventually } from '../support/eventually.js';
import { openOffice, postgresTool, saveForm } from './office.js';

const ERASED = { email: 'Erasmus.Quill@example.com', surname: 'Quillfeather', company: '09990001' };
const KEPT = { email: 'kept@example.com', surname: 'Bystander', company: '09990002' };

let office, docket, keptBefore;

const held = async (email) =>
  Object.fromEntries(
    (
      await office.plans.call('query ($email: String!) { personalDataHeld(email: $email) { kind count } }', { email })
    ).map(({ kind, count }) => [kind, count]),
  );

const letterTo = ({ email, surname }) => request({ contact: { emailAddress: email, surname } });

/** Gives the person something in every area: some of it already sent, and some still waiting. */
beforeAll(async () => {
  office = await openOffice();
  ({ docket } = office);
  const { plans, printing, notify } = office;
  const people = [ERASED, KEPT];
  const plan = await plans.plan(
    people.map(({ email, surname }, n) => person(`case${n}`, { contact: { emailAddress: email, surname } })),
  );
  for (const { email, surname, company } of people) {
    await saveForm(docket, { email, session: { surname } });
    const filer = await signIn(docket, company, { email });
    await file(filer, company);
    await filer.mutate(
      `mutation ($company: String!, $answers: [ReportDraftAnswerInput!]!) {
         reportDraftSave(companyNumber: $company, answers: $answers) { userErrors { message } } }`,
      { company, answers: [{ name: 'confirmedBy', text: surname }] },
    );
  }
  for (const actionType of ['BSNL', 'BSNE']) await plans.fire(plan, { name: actionType, actionType });
  await printing.print(people.map(letterTo));
  await notify.waitForEmails(4);
  collect(office.account);

  await docket.mutate('mutation { messageSendingPause { userErrors { message } } }');
  await printing.submit(people.map(letterTo));
  for (const { email, company } of people) await file(docket, company, SHORT_FORM, { email });
  keptBefore = await held(KEPT.email);
});
afterAll(() => office.stop());

test('what is held under an address is listed from every area, whatever its letter case', async () => {
  expect(await held(ERASED.email.toUpperCase())).toEqual({
    'Saved records in saved_applications': 1,
    Cases: 1,
    Letters: 3,
    'Print files': 2,
    'E-mails': 3,
    'Published reports': 2,
    'Filer addresses on reports': 2,
    'Draft reports': 1,
    'Filing sessions': 1,
  });
});

test.each([
  ['without the permission', ['PERSONAL_DATA_READ'], undefined],
  ['limited to some tables', ['PERSONAL_DATA_ERASE'], ['recruiters']],
])('a key %s can neither list nor erase', async (_, permissions, tables) => {
  const reader = await docket.withKey(permissions, tables);
  for (const operation of [
    `{ personalDataHeld(email: "${KEPT.email}") { kind } }`,
    `mutation { personalDataErase(email: "${KEPT.email}") { userErrors { code } } }`,
  ]) {
    expect((await reader.request(operation)).errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
  }
});

test('erasure leaves the person in no table but that of stored print files, and in no log', async () => {
  const dump = () =>
    postgresTool('pg_dump', [
      '--data-only',
      '--exclude-table=docket.export_chunks',
      docket.env.DATABASE_URL,
    ]).toString();
  const traces = /^.*(erasmus|quill).*$/gim;
  expect(dump()).toMatch(traces);
  await docket.mutate(`mutation { personalDataErase(email: " ${ERASED.email} ") { userErrors { message } } }`);
  expect(dump().match(traces)).toBeNull();
  expect(docket.output.match(traces)).toBeNull();
  expect(await held(ERASED.email)).toEqual({});
  expect(await held(KEPT.email)).toEqual(keptBefore);
  expect((await docket.query('{ reports { totalCount } }')).reports.totalCount).toBe(4);
});

test('what was waiting for the person is never sent, and everyone else’s is', async () => {
  const { printing, notify, account } = office;
  await docket.mutate('mutation { messageSendingResume { userErrors { message } } }');
  await printing.jobEnd((await printing.run()).id);
  const printed = Object.values(collect(account)).join('');
  expect([printed.includes(KEPT.surname), printed.includes(ERASED.surname)]).toEqual([true, false]);
  await eventually(async () =>
    expect((await docket.query('{ messages(status: PENDING) { totalCount } }')).messages.totalCount).toBe(0),
  );
  expect(notify.emails.slice(4).map(({ to }) => to)).toEqual([KEPT.email]);
});
