import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { collect, printingApi } from '../printing/support.js';
import { file, SHORT_FORM, startFiling } from '../reports/support.js';
import { eventually } from '../support/eventually.js';
import { createSftpAccount } from '../support/servers.js';
import { ERRORS, person, plansApi } from './support.js';

const [INVITATION, REMINDER] = [randomUUID(), randomUUID()];
const PERIOD = { periodStart: '2023-01-01', periodEnd: SHORT_FORM.endDate };

let docket, notify, stop, api, printing, printer;
beforeAll(async () => {
  printer = await createSftpAccount();
  const service = { SERVICES_DIR: fileURLToPath(new URL('../../services', import.meta.url)), SERVICE_NAME: 'example' };
  ({ docket, notify, stop } = await startFiling({ ...printer.env, ...service }));
  [api, printing] = [plansApi(docket), printingApi(docket)];
  const placeholders = [{ name: 'name', field: 'forename' }];
  await api.saveType('BSNE', { notifyTemplateId: INVITATION, placeholders });
  await api.saveType('BSRE', { notifyTemplateId: REMINDER, placeholders });
});
afterAll(() => stop());

const mailing = (template) =>
  notify.emails
    .filter(({ templateId }) => templateId === template)
    .map(({ to }) => to)
    .sort();
const sending = (verb) => docket.mutate(`mutation { messageSending${verb} { ${ERRORS} } }`);
const statuses = async (plan) => (await api.cases(plan)).map(({ status }) => status);
const allSent = () =>
  eventually(async () => expect(await docket.sql(`select from docket.messages where status = 'PENDING'`)).toEqual([]));

/** Exports what is waiting, and gives each file's lines by the start of its name. */
async function print() {
  await printing.jobEnd((await printing.run()).id);
  const files = Object.entries(collect(printer));
  return Object.fromEntries(
    files.map(([name, text]) => [name.replace(/_\d{8}_\d{4}\.csv$/, ''), text.trimEnd().split('\n')]),
  );
}

test('a company that files is in neither the second print file nor the second mailing', async () => {
  const plan = await api.plan([], { surveyRef: 'PPR', exerciseRef: '2023', ...PERIOD });
  const csv = `Reference,Company number,Forename,Surname,Email address,Access code
    001,9990001,Alex,Ash,alex@example.com,aaa
    002,9990002,Bryn,Birch,bryn@example.com,bbb
    003,9990003,Cai,Cedar,cai@example.com,ccc`;
  await docket.mutate(
    `mutation ($plan: ID!, $csv: String!) { casesImport(actionPlanId: $plan, csv: $csv) { ${ERRORS} } }`,
    { plan, csv },
  );
  const [alex, bryn, cai] = [
    '001:aaa:null:null:null:Alex:Ash:alex@example.com:null',
    '002:bbb:null:null:null:Bryn:Birch:bryn@example.com:null',
    '003:ccc:null:null:null:Cai:Cedar:cai@example.com:null',
  ];

  await Promise.all(['BSNOT', 'BSNE'].map((actionType) => api.fire(plan, { actionType })));
  expect(await print()).toEqual({ BSNOT_PPR_2023: [alex, bryn, cai] });
  await allSent();
  expect(mailing(INVITATION)).toEqual(['alex@example.com', 'bryn@example.com', 'cai@example.com']);

  const report = await file(docket, '09990002');

  await Promise.all(['BSREM', 'BSRE'].map((actionType) => api.fire(plan, { actionType })));
  expect(await print()).toEqual({ BSREM_PPR_2023: [alex, cai] });
  await allSent();
  expect(mailing(REMINDER)).toEqual(['alex@example.com', 'cai@example.com']);

  const { id, endReason } = (await api.cases(plan))[1];
  expect(endReason).toBe('REPORT_FILED');
  await eventually(async () => {
    const { timeline } = await api.case(id, 'timeline { at kind summary subjectId }');
    expect(new Set(timeline.map(({ kind }) => kind))).toEqual(
      new Set(['CASE', 'ACTION', 'LETTER', 'FILE', 'EMAIL', 'RECEIPT', 'FILING']),
    );
    expect(timeline.find(({ kind }) => kind === 'FILING').subjectId).toBe(report.id);
    expect(timeline.map(({ at }) => at)).toEqual(timeline.map(({ at }) => at).sort());
    expect(JSON.stringify(timeline)).not.toMatch(/Bryn|bryn@|bbb"/);
  });
});

describe('answering', () => {
  test('withdraws letters not yet in a file and e-mails not yet sent, whatever canCancel says', async () => {
    const plan = await api.plan([person('answers'), person('silent')], { surveyRef: 'withdraw' });
    await Promise.all(['BSNOT', 'BSNE'].map((actionType) => api.fire(plan, { actionType })));
    await Promise.all([print(), allSent()]);
    await sending('Pause');
    await Promise.all(['BSREM', 'BSRE'].map((actionType) => api.fire(plan, { actionType })));

    const [{ id }] = await api.cases(plan);
    await api.on('caseComplete', id);
    const { actions } = await api.case(id, 'actions { state actionType { name } }');
    expect(Object.fromEntries(actions.map(({ state, actionType }) => [actionType.name, state]))).toEqual({
      BSNOT: 'COMPLETED',
      BSNE: 'COMPLETED',
      BSREM: 'CANCELLED',
      BSRE: 'CANCELLED',
    });
    await sending('Resume');
    expect(await print()).toEqual({ BSREM_withdraw_null: [expect.stringMatching(/^silent:/)] });
    await allSent();
    expect(mailing(REMINDER)).toContain('silent@example.com');
    expect(mailing(REMINDER)).not.toContain('answers@example.com');
  });

  test('in a race with distribution and an export, each letter is either printed or withdrawn', async () => {
    const plan = await api.plan(
      Array.from({ length: 60 }, (_, index) => person(`r${index}`)),
      { surveyRef: 'race' },
    );
    const cases = await api.cases(plan);
    const complete = (some) => Promise.all(some.map(({ id }) => api.on('caseComplete', id)));
    await Promise.all([api.fire(plan), complete(cases.slice(0, 20))]);
    const [files] = await Promise.all([print(), complete(cases.slice(20, 50))]);

    const printed = files.BSNOT_race_null.map((line) => line.split(':')[0]);
    const actions = await api.actions(plan);
    expect(printed.sort()).toEqual(
      actions
        .filter(({ state }) => state === 'COMPLETED')
        .map((action) => action.case.reference)
        .sort(),
    );
    expect(cases.slice(0, 20).filter(({ reference }) => printed.includes(reference))).toEqual([]);
    expect(cases.slice(50).filter(({ reference }) => !printed.includes(reference))).toEqual([]);
  });

  test("only a report that ends in the plan's period completes a case", async () => {
    const cases = [{ reference: 'a', companyNumber: '09990004' }];
    const plans = [
      await api.plan(cases, PERIOD),
      await api.plan(cases, { periodStart: '2023-07-01', periodEnd: '2023-12-31' }),
      await api.plan(cases),
    ];
    await file(docket, '09990004');
    expect(await Promise.all(plans.map(statuses))).toEqual([['COMPLETED'], ['OPEN'], ['OPEN']]);
  });

  test('a company that filed before its case arrived, or before its plan had a period, is not chased', async () => {
    const cases = [{ reference: 'a', companyNumber: '09990005' }];
    await file(docket, '09990005');
    const [arrivesLate, datedLate] = [await api.plan(cases, PERIOD), await api.plan(cases)];
    await api.caughtUp();
    expect(await statuses(arrivesLate)).toEqual(['COMPLETED']);

    await api.fire(datedLate);
    await docket.mutate(
      `mutation ($id: ID!, $input: ActionPlanUpdateInput!) { actionPlanUpdate(id: $id, input: $input) { ${ERRORS} } }`,
      {
        id: datedLate,
        input: PERIOD,
      },
    );
    expect(await api.actions(datedLate, 'state')).toEqual([{ state: 'CANCELLED' }]);
    expect(await statuses(datedLate)).toEqual(['COMPLETED']);
  });

  test('a report that no listener heard of completes its case when the next rule fires', async () => {
    const plan = await api.plan([{ reference: 'a', companyNumber: '09990099' }], PERIOD);
    await api.caughtUp();
    const { id } = await file(docket, '09990006');
    await docket.sql(`update docket.reports set company_number = '09990099' where id = $1`, [id]);
    expect((await api.fire(plan)).actionCounts.total).toBe(0);
    expect(await statuses(plan)).toEqual(['COMPLETED']);
  });

  test('submitting the record that a case names completes it, even beforehand, where its plan says so', async () => {
    const table = 'saved_applications';
    const write = (verb, variables, keyed = '') =>
      docket.mutate(
        `mutation ($table: String!, $data: JSON!) { record${verb}(table: $table, ${keyed} data: $data) { record { key } ${ERRORS} } }`,
        { table, ...variables },
      );
    const { record } = await write('Create', { data: { email: 'a@example.com', session: {} } });
    const cases = [
      { reference: 'a', recordTable: table, recordKey: record.key },
      { reference: 'b', recordTable: table, recordKey: '0' },
    ];
    const plans = [await api.plan(cases), await api.plan(cases, { completesOnRecordSubmit: false })];

    await write('Update', { data: { session: { step: 2 } } }, `key: "${record.key}",`);
    expect(await statuses(plans[0])).toEqual(['OPEN', 'OPEN']);
    await write('Update', { data: { submitted_at: new Date().toISOString() } }, `key: "${record.key}",`);
    expect(await Promise.all(plans.map(statuses))).toEqual([
      ['COMPLETED', 'OPEN'],
      ['OPEN', 'OPEN'],
    ]);

    const arrivesLate = await api.plan([...cases, { reference: 'c', recordTable: table, recordKey: 'no such key' }]);
    expect((await api.fire(arrivesLate)).actionCounts.total).toBe(2);
    expect(await statuses(arrivesLate)).toEqual(['COMPLETED', 'OPEN', 'OPEN']);
    await print();
  });
});

describe('missing values', () => {
  const cases = [person('whole', { attributes: { 'Due date': 'Friday' } }), person('partial')];

  test('a type with no template holds its actions until it has one; a missing value holds only that e-mail', async () => {
    const plan = await api.plan(cases, { returnBy: '2027-03-05' });
    const rule = await api.fire(plan, { actionType: 'BSNUE' });
    expect(rule.actionCounts).toMatchObject({ held: 2, sent: 0 });

    const notifyTemplateId = randomUUID();
    const placeholders = [
      { name: 'due', field: 'dueDate' },
      { name: 'by', field: 'returnByDate' },
      { name: 'title', field: 'title', fallback: '' },
    ];
    const previews = await Promise.all(
      (await api.cases(plan)).map(({ id }) =>
        api.call(
          `query ($id: ID!, $placeholders: [PlaceholderInput!]) {
             emailPreview(actionType: "BSNUE", caseId: $id, placeholders: $placeholders) { personalisation missing } }`,
          { id, placeholders },
        ),
      ),
    );
    const personalisation = { due: 'Friday', by: '05/03/2027', title: '' };
    expect(previews.flat()).toMatchObject([{ personalisation, missing: [] }, { missing: ['dueDate'] }]);

    await api.saveType('BSNUE', { notifyTemplateId, placeholders });
    await api.ruleWhen(rule.id, ({ actionCounts }) => actionCounts.sent === 2);
    await allSent();
    expect(notify.emails.filter(({ templateId }) => templateId === notifyTemplateId)).toMatchObject([
      { to: 'whole@example.com', personalisation },
    ]);
    expect((await api.actions(plan, 'messages { status reason }'))[1].messages).toEqual([
      { status: 'HELD', reason: 'The case has no dueDate' },
    ]);
  });

  test('a print template reads attributes; an action that awaits a response completes once its file is delivered', async () => {
    await api.saveType('DUE', { handler: 'PRINTER', responseRequired: true });
    await printing.saveTemplate('due', { content: '{{ sampleUnitRef }}:{{ attributes.dueDate }}' });
    await printing.map('DUE', 'due');
    const plan = await api.plan(cases);
    await api.fire(plan, { actionType: 'DUE' });
    expect(await print()).toEqual({ DUE_null_null: ['whole:Friday'] });

    const [whole, partial] = await api.actions(plan);
    await docket.runJob('plans-upkeep');
    await api.inState(whole.id, 'COMPLETED');
    expect(await api.action(partial.id, 'state printRequest { status }')).toEqual({
      state: 'PENDING',
      printRequest: { status: 'HELD' },
    });
    await docket.mutate(`mutation ($ids: [ID!]) { printRequestsCancel(actionIds: $ids) { ${ERRORS} } }`, {
      ids: [partial.id],
    });
    expect((await api.action(partial.id)).state).toBe('CANCELLED');
  });
});
