import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { request } from '../printing/samples.js';
import { collect, printingApi } from '../printing/support.js';
import { file, SHORT_FORM } from '../reports/support.js';
import { button, confirm, link, row, shows, startConsole, statusIs, visit } from './support.js';

let setting, docket, printing, page;

beforeAll(async () => {
  setting = await startConsole();
  docket = setting.docket;
  printing = printingApi(docket);
  page = await setting.signIn();
});
afterEach(() => expect(setting.faults.splice(0)).toEqual([]));
afterAll(() => setting.stop());

const printed = () => Object.values(collect(setting.sftp));
const field = (label) => page.getByLabel(label, { exact: true });
const unprintable = (sampleUnitRef) => request({ sampleUnitRef, contact: { surname: 'Quill: Director' } });

async function exportFromOverview(surveyRef) {
  await link(page, 'Docket').click();
  await shows(page, /^[1-9]\d* letters? waiting/);
  await button(page, 'Run export now').click();
  await row(page, `_${surveyRef}_`).getByText('Succeeded').waitFor();
}

test('the overview shows an export as it happens, and its file can be downloaded', async () => {
  await visit(page, '.');
  await shows(page, 'There are no exports to show');
  const letter = request({ surveyRef: '101' });
  await printing.submit(letter);
  await exportFromOverview('101');
  expect(printed()).toEqual([letter.line]);

  await page.getByRole('link', { name: /^BSNOT_101_/ }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Download').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(letter.line);
});

test('a held letter is found from the overview, corrected and printed', async () => {
  await visit(page, '.');
  await printing.print(unprintable('HELD-1'));
  await shows(page, '1 letter is held');
  await link(page, 'Correct or release').click();
  await link(page, 'HELD-1').click();

  await field('contact.surname').fill('Still: wrong');
  await button(page, 'Save and release').click();
  await shows(page.getByRole('alert'), 'still cannot print');

  await field('contact.surname').fill('Quill');
  await field('surveyRef').fill('102');
  // A colleague's change arrives while this one is being typed.
  await docket.mutate(
    `mutation ($id: ID!) { printRequestCorrect(actionId: $id, changes: [{ name: "contact.surname", value: "Also: wrong" },
       { name: "legalBasis", value: "An Act" }]) { userErrors { message } } }`,
    { id: page.url().split('/').at(-1) },
  );
  await field('legalBasis').waitFor();
  await button(page, 'Save and release').click();
  await statusIs(page, 'Waiting');
  await exportFromOverview('102');
  await shows(page, 'Nothing needs a person');
  expect(printed()).toEqual(['HELD-1:code:null:null:null:null:Quill:null:null\n']);
});

test('a bulk action takes the ticked rows or all that match, and never a later arrival', async () => {
  const letters = ['A', 'B', 'C', 'LATE'].map((name) => unprintable(`BULK-${name}`));
  const statuses = () => Promise.all(letters.map(async ({ actionId }) => (await printing.letter(actionId)).status));
  await printing.print(letters.slice(0, 3));
  await visit(page, 'letters?status=HELD');

  await field('Select BULK-B').check();
  await confirm(page, 'Cancel letter', 'Cancel 1 letter');
  await shows(page, 'All that match: 2 letters');

  await button(page, 'Cancel letters').click();
  await button(page, 'Cancel 2 letters').waitFor();
  await printing.print(letters[3]);
  await docket.mutate(`mutation { printRequestsCancel(actionIds: ["${letters[0].actionId}"]) { count } }`);
  expect(await statuses()).toEqual(['CANCELLED', 'CANCELLED', 'HELD', 'HELD']);
  await button(page, 'Cancel 2 letters').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await statuses()).toEqual(['CANCELLED', 'CANCELLED', 'CANCELLED', 'HELD']);
});

test('an uncertain file is sent again only after its effect is confirmed', async () => {
  const letters = [request({ surveyRef: '103' }), request({ surveyRef: '103' })];
  const [{ id }] = (await printing.print(letters)).files;
  const first = printed();
  await docket.sql(`update docket.export_files set status = 'UNCERTAIN' where id = $1`, [id]);
  await visit(page, `files/${id}`);
  await shows(page, 'may or may not have this file');

  await confirm(page, 'Resend', 'Go back');
  await statusIs(page, 'Uncertain');
  await confirm(page, 'Resend', 'Send 2 letters again');
  await statusIs(page, 'Succeeded');
  expect(printed()).toEqual(first);
});

test('files that failed in an outage are found from the overview, and resent together', async () => {
  const letters = [request({ surveyRef: '111' }), request({ surveyRef: '112' })];
  const { id } = await printing.print(letters);
  printed();
  await docket.sql(
    `update docket.export_files set status = 'FAILED', sent_at = null, parts_sent = 0 where job_id = $1`,
    [id],
  );
  await visit(page, '.');
  await shows(page, '2 print files could not be delivered');
  await link(page, 'Resend').click();
  await confirm(page, 'Resend all failed files', 'Send 2 files');
  for (const name of ['_111_', '_112_']) await row(page, name).getByText('Succeeded').waitFor();
  expect(printed().sort()).toEqual(letters.map(({ line }) => line).sort());
});

test('a file that is waiting for its next attempt can be tried at once', async () => {
  const letter = request({ surveyRef: '113' });
  const [{ id }] = (await printing.print(letter)).files;
  printed();
  await docket.sql(
    `update docket.export_files set status = 'QUEUED', sent_at = null, parts_sent = 0, last_error = 'Down',
       due_at = now() + interval '1 hour' where id = $1`,
    [id],
  );
  await visit(page, `files/${id}`);
  await button(page, 'Try now').click();
  await statusIs(page, 'Succeeded');
  expect(printed()).toEqual([letter.line]);
});

test('a template is edited with a live preview, compared and restored', async () => {
  await visit(page, 'templates');
  await link(page, 'New template').click();
  await field('Name').fill('short/list');
  await button(page, 'Save template').click();
  await statusIs(page, 'Version 1');

  await page.locator('textarea').fill('{{ sampleUnitRef }}:\n{{- surnme }}');
  await shows(page.locator('.govuk-error-message'), /surnme.*line 2, column 5/);
  await shows(page.locator('mark'), /^surnme/);
  await button(page, 'Save template').click();
  await shows(page.locator('.govuk-error-summary:focus'), 'surnme');

  await page.locator('textarea').fill('{{ sampleUnitRef }}:{{ contact.forename | upper }}');
  await shows(page.locator('pre'), ':ALEX');
  await button(page, 'Save template').click();
  await statusIs(page, 'Version 2');

  await link(page, 'Versions').click();
  await shows(page.locator('del'), 'surname');
  await shows(page.locator('ins'), 'forename');
  await confirm(page, 'Restore version 1', 'Restore version 1');
  await statusIs(page, 'Version 3');
  expect(await printing.call('{ template(name: "short/list") { content savedBy } }')).toEqual({
    content: '{{ sampleUnitRef }}:{{ contact.surname }}',
    savedBy: 'Sam Example',
  });
});

test('a confirmation changes as it is paused, fails, is corrected and arrives', async () => {
  await visit(page, 'messages');
  await confirm(page, 'Pause sending', 'Pause sending');
  setting.notify.inject({
    reply: { status: 400, type: 'ValidationError', message: 'email_address Not a valid email address' },
  });
  await file(docket, '09990002', SHORT_FORM, { email: 'wrong@example.com' });
  await row(page, 'Confirmation').getByText('Pending').waitFor();

  await button(page, 'Resume').click();
  await row(page, 'Confirmation').getByText('Failed').waitFor();
  await page.getByRole('link', { name: /^Confirmation \w{8}/ }).click();
  await button(page, 'Retry').click();
  await field('New recipient').fill('right@example.com');
  await button(page, 'Send 1 e-mail').click();
  await statusIs(page, 'Delivered');
  expect(setting.notify.emails.map(({ to }) => to)).toEqual(['right@example.com']);
});

test('cancelling all pending e-mails spares one that came after the question', async () => {
  await visit(page, 'messages?status=PENDING');
  await confirm(page, 'Pause sending', 'Pause sending');
  await file(docket, '09990003', SHORT_FORM, { email: 'seen@example.com' });
  await button(page, 'Cancel').click();
  await button(page, 'Cancel 1 e-mail').waitFor();
  const { confirmation } = await file(docket, '09990004', SHORT_FORM, { email: 'later@example.com' });
  await button(page, 'Cancel 1 e-mail').click();
  await shows(page, 'Changed 1 e-mail');
  expect(await docket.sql(`select id from docket.messages where status = 'PENDING'`)).toEqual([
    { id: confirmation.id },
  ]);
  await button(page, 'Resume').click();
  await shows(page, 'No e-mails match');
});

test('markup in a company name is shown as text, and its report is archived and restored', async () => {
  const name = '<img src=x onerror="document.title=1"> & <b>Sons</b> Ltd';
  setting.house.companies.add({ number: '09998888', name });
  await visit(page, 'reports');
  const { reference } = await file(docket, '09998888');
  await shows(page, name);

  await page.getByRole('searchbox').fill('09998888');
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name }).click();
  await page.getByRole('heading', { name }).waitFor();
  expect(await page.locator('main img, main b').count()).toBe(0);

  await confirm(page, 'Archive', 'Archive 1 report');
  await statusIs(page, 'Archived');
  expect(await docket.client().query(`{ report(id: "${reference}") { id } }`)).toEqual({ report: null });
  await confirm(page, 'Restore', 'Restore 1 report');
  await statusIs(page, 'Published');
});

test('a plan is built from a CSV file, through to its print file', async () => {
  const upload = async (buffer) => {
    await field('CSV file').setInputFiles({ name: 'cases.csv', mimeType: 'text/csv', buffer });
    await button(page, 'Check the file').click();
  };
  const csv = 'Reference;Surname;Access code;Area\n001;Brontë;aaa;North\n002;Tolland;bbb;South\n;Nobody;ccc;North\n';
  await visit(page, 'plans');
  await link(page, 'New plan').click();
  await field('Name').fill('Spring');
  await field('Survey reference').fill('109');
  await button(page, 'Create plan').click();

  await upload(Buffer.from(csv, 'latin1'));
  await shows(page.getByRole('alert'), 'cannot be read as UTF-8');
  await upload(Buffer.from(csv));
  await shows(page, 'Checked 3 rows: 1 refused');
  expect(await docket.sql('select from docket.cases')).toEqual([]);
  await confirm(page, 'Import', 'Import 2 cases');

  await link(page, 'Summary').click();
  await link(page, 'New rule').click();
  await field('Name').fill('Invite the north');
  await field('What to send').selectOption('BSNOT');
  await field('When').fill('2099-07-01T09:30');
  await button(page, 'Add a filter').click();
  await field('Field').fill('Area');
  await field('Values').fill('north');
  await button(page, 'Preview recipients').click();
  await shows(page, /^1 case$/);
  await button(page, 'Save rule').click();
  await statusIs(page, 'Scheduled');
  expect(await docket.sql('select trigger_at from docket.action_rules')).toEqual([
    { trigger_at: new Date('2099-07-01T08:30Z') },
  ]);

  await confirm(page, 'Fire now', 'Contact 1 case');
  await exportFromOverview('109');
  expect(printed()).toEqual([expect.stringMatching(/^001:aaa:.*:Brontë:[^\n]*\n$/)]);

  await page.getByRole('searchbox').fill('001');
  await page.keyboard.press('Enter');
  await link(page, 'Case 001 in Spring').click();
  await shows(page, /BSNOT_109_.* delivered to the printer/);
  await confirm(page, 'Mark as answered', 'Complete 1 case');
  await statusIs(page, 'Completed');
});

test('opening a record is logged, and retention and erasure state their counts', async () => {
  await docket.sql(
    `insert into saved_applications (id, email, session, created_at)
     values (1, 'new@example.com', '{"secret": "answer"}', now()), (2, 'old@example.com', '{}', now() - interval '60 days')`,
  );
  const staffReadings = () =>
    docket.sql(`select from docket.audit_entries where actor_id = 'staff:sam' and subject ~ 'saved_applications'`);
  await visit(page, 'records/saved_applications/1');
  expect(await staffReadings()).toHaveLength(0);
  await button(page, 'Open the contents').click();
  await shows(page, '"secret": "answer"');
  expect(await staffReadings()).toHaveLength(1);

  await link(page, 'Retention').click();
  await confirm(page, 'Run retention now', 'Delete 1 record');
  await row(page, 'A request').getByText('Succeeded').waitFor();
  expect(await docket.sql('select id from saved_applications')).toEqual([{ id: 1 }]);

  await link(page, 'Personal data').click();
  await field('E-mail address').fill('NEW@example.com');
  await button(page, 'Find').click();
  await confirm(page, 'Erase', 'Erase 1 item');
  await shows(page, 'Nothing is held under this address');
  expect(await docket.sql('select from saved_applications')).toEqual([]);
});

test('a viewer is offered no change or personal data, and the API refuses both', async () => {
  const letter = unprintable('VIEWED');
  await printing.print(letter);
  const viewer = await setting.signIn('VIEWER');
  await visit(viewer, `letters/${letter.actionId}`);
  await shows(viewer, 'personal data, which your role cannot see');
  expect(await button(viewer, 'Cancel letter').isDisabled()).toBe(true);
  expect(await link(viewer, 'API keys').count()).toBe(0);

  for (const query of [
    `mutation { printRequestsCancel(actionIds: ["${letter.actionId}"]) { count } }`,
    `{ printRequest(actionId: "${letter.actionId}") { fields { value } } }`,
  ]) {
    const { errors } = await (await viewer.request.post('/graphql', { data: { query } })).json();
    expect(errors[0].extensions.code).toBe('FORBIDDEN');
  }
  expect((await printing.letter(letter.actionId)).status).toBe('HELD');
  await visit(viewer, 'keys');
  await shows(viewer.getByRole('alert'), 'KEYS_MANAGE');
  await viewer.close();
});

test('a key is made and revoked by keyboard alone, and both are logged', async () => {
  async function tabTo(target) {
    await target.waitFor();
    for (let presses = 0; presses < 60; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reached ${target}`);
  }
  const press = (target, key = 'Enter') => tabTo(target).then(() => page.keyboard.press(key));

  await visit(page, 'keys');
  await press(link(page, 'Skip to main content'));
  await press(button(page, 'New key'));
  await press(field('Name'));
  await page.locator('.govuk-error-summary:focus').waitFor();
  await press(page.getByRole('alert').getByRole('link').first());
  await page.keyboard.type('Typed');
  await press(field('Read the audit log'), 'Space');
  await page.keyboard.press('Enter');
  const key = docket.client({ authorization: `Bearer ${await page.locator('pre').innerText()}` });
  expect((await key.query('{ viewer { name permissions } }')).viewer).toEqual({
    name: 'Typed',
    permissions: ['AUDIT_READ'],
  });

  await press(button(page, 'Revoke Typed'));
  await press(button(page, 'Revoke 1 key'));
  await row(page, 'Typed').getByText('Revoked').waitFor();
  await press(link(page, 'Audit log'));
  await row(page, 'apiKeyRevoke').getByText('Sam Example').waitFor();
});

test('a long list is paged by URL, and paused updates catch up when resumed', async () => {
  await printing.submit(Array.from({ length: 30 }, (_, index) => request({ sampleUnitRef: `PAGED-${index}` })));
  await visit(page, 'letters?status=WAITING');
  await link(page, 'Next page').click();
  await link(page, 'PAGED-0').waitFor();
  await visit(page, page.url());
  await link(page, 'Previous page').click();
  await link(page, 'PAGED-29').waitFor();

  const witness = await setting.signIn();
  await visit(witness, 'letters?status=WAITING');
  await button(page, 'Pause updates').click();
  await printing.submit(request({ sampleUnitRef: 'WHILE-PAUSED' }));
  await link(witness, 'WHILE-PAUSED').waitFor();
  await witness.close();
  expect(await link(page, 'WHILE-PAUSED').count()).toBe(0);
  await button(page, 'Resume updates').click();
  await link(page, 'WHILE-PAUSED').waitFor();
});

test('an open page says when the server has gone, and catches up when it returns', async () => {
  await visit(page, 'schedules');
  await docket.kill();
  await shows(page, 'Live updates stopped');
  await docket.sql(`update docket.schedules set paused = true where name = 'printing-purge'`);
  await docket.start();
  await row(page, 'printing-purge').getByText('Paused').waitFor();
  expect(await page.getByText('Live updates stopped').count()).toBe(0);

  await printing.schedule('Resume', 'printing-purge');
  await row(page, 'printing-purge').getByText('Active').waitFor();
});

test('so does a page whose server goes silent without closing the socket', async () => {
  const hurried = await setting.signIn();
  await hurried.clock.install();
  await visit(hurried, 'keys');
  docket.process.kill('SIGSTOP');
  await hurried.clock.runFor(16_000);
  await shows(hurried, 'Live updates stopped').finally(() => docket.process.kill('SIGCONT'));
  await hurried.getByText('Live', { exact: true }).waitFor();
  await hurried.close();
});

test('the hold after a restore is found from the overview and released', async () => {
  await docket.sql('update docket.installation set checked_fingerprint = null');
  await visit(page, '.');
  await link(page, 'Check and release').click();
  await confirm(page, 'Release the hold', 'Start sending and deleting');
  await shows(page, 'Nothing is on hold');
});

test('a browser that opens /graphql gets a working GraphiQL from Docket itself', async () => {
  await page.goto('/graphql');
  expect(page.url()).toBe(`${docket.url}/admin/graphiql`);
  await shows(page, 'Operations run as whoever');
  await page.getByRole('button', { name: /Execute query/ }).click();
  await shows(page.locator('.result-window'), 'Sam Example');

  await page.locator('.graphiql-query-editor .CodeMirror').click();
  await page.keyboard.press('Control+A');
  await page.keyboard.insertText('subscription { messageSendingChanged { messageSending { dailyLimit } } }');
  await page.getByRole('button', { name: /Execute query/ }).click();
  await shows(page.locator('.result-window'), 'dailyLimit');
});

test('every console page is served with a strict policy, and a missing asset is not a page', async () => {
  for (const path of ['/admin', '/admin/', '/admin/plans/1']) {
    const { status, headers } = await docket.client().fetch(path);
    expect([status, headers.get('cache-control')]).toEqual([200, 'no-cache']);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none';script-src 'self';style-src 'self';/);
  }
  expect((await docket.client().fetch('/admin/assets/gone.js')).status).toBe(404);
});
