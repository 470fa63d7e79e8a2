import { inventCompany } from '../../src/local/stand-ins/companies-house/companies.js';
import { request } from '../printing/samples.js';
import { printingApi } from '../printing/support.js';
import { file, LONG_FORM } from '../reports/support.js';
import { eventually } from '../support/eventually.js';

const DAY = 86_400_000;
const NOTIFY_TEMPLATE = '0e6f3b52-41d7-4c0a-9d58-7a2c91b4e003';

const letters = (count, first, fields = {}) =>
  Array.from({ length: count }, (_, index) =>
    request({ sampleUnitRef: String(49900000000 + first + index), ...fields }),
  );

async function addPrinting({ docket }) {
  const printing = printingApi(docket);
  const held = request({ sampleUnitRef: '49900000901', contact: { forename: 'Ada', surname: 'Quill: Director' } });
  const first = await printing.print(letters(40, 100));
  const second = await printing.print(
    letters(12, 200, { actionType: 'BSREM' }),
    held,
    letters(2, 300, { actionType: 'UNMAPPED' }),
  );
  const uncertain = second.files[0].id;
  await docket.sql(`update docket.export_files set status = 'UNCERTAIN', sent_at = null where id = $1`, [uncertain]);
  await docket.sql(`update docket.export_jobs set status = 'FAILED' where id = $1`, [second.id]);
  await printing.saveTemplate('shortList', { content: '{{ sampleUnitRef }}:{{ contact.surname }}' });
  await printing.saveTemplate('shortList', { content: '{{ sampleUnitRef }}:{{ iac }}:{{ contact.forename }}' });
  return { job: first.id, uncertain, held: held.actionId };
}

async function addPlan({ docket }) {
  const change = (call, selection = '') =>
    docket.mutate(`mutation { ${call} { ${selection} userErrors { message } } }`);
  await change(
    `actionTypeSave(name: "BSNE", input: { notifyTemplateId: "${NOTIFY_TEMPLATE}", placeholders: [{ name: "name", field: "forename" }] })`,
  );
  const { actionPlan: plan } = await change(
    `actionPlanCreate(input: { name: "Payment practices, first half", description: "Chase large companies for their reports",
       surveyRef: "PPR", exerciseRef: "H1", periodStart: "2023-01-01", periodEnd: "2023-12-31" })`,
    'actionPlan { id }',
  );
  const cases = Array.from({ length: 30 }, (_, index) => ({
    reference: String(101 + index).padStart(5, '0'),
    companyNumber: inventCompany(index + 1).number,
    accessCode: `code${index}`,
    contact: { forename: 'Alex', surname: 'Example', emailAddress: index < 28 ? `alex${index}@example.com` : null },
    address: { line1: `${index + 1} Example Street`, townName: 'Exampleton', postcode: 'EX1 1AA' },
    attributes: { Region: index % 3 ? 'England' : 'Wales' },
  }));
  await docket.mutate(
    'mutation ($id: ID!, $cases: [CaseInput!]!) { casesUpsert(actionPlanId: $id, cases: $cases) { userErrors { message } } }',
    { id: plan.id, cases },
  );
  const addRule = async (name, type, days, filters = '') => {
    const input = `{ name: "${name}", actionType: "${type}", triggerAt: "${new Date(Date.now() + days * DAY).toISOString()}", filters: [${filters}] }`;
    return (await change(`actionRuleCreate(actionPlanId: "${plan.id}", input: ${input})`, 'actionRule { id }'))
      .actionRule.id;
  };
  await addRule('Invitation letter', 'BSNOT', -0.2);
  await addRule('Invitation e-mail', 'BSNE', -0.1);
  await addRule('Reminder e-mail', 'BSRE', -0.05, '{ field: "Region", values: ["Wales"] }');
  await addRule('Reminder letter', 'BSREM', 14);
  const rule = await addRule('Advance letter for Wales', 'BSNL', -3, '{ field: "Region", values: ["Wales"] }');
  await eventually(() => docket.sql(`select 1 / (count(*) = 70)::int from docket.actions where due_at is null`));
  const printing = printingApi(docket);
  await printing.jobEnd((await printing.run()).id);
  await change('managementReportRun');
  const [action] = await docket.sql(
    `select a.id, case_id from docket.actions a join docket.cases c on c.id = case_id order by reference, a.id limit 1`,
  );
  return { plan: plan.id, rule, action: action.id, aCase: action.case_id };
}

async function addReports({ docket, notify }) {
  notify.inject({
    to: 'filer3@example.com',
    reply: { status: 400, type: 'ValidationError', message: 'email_address Not a valid email address' },
  });
  const reports = [];
  for (let serial = 1; serial <= 9; serial++) {
    reports.push(await file(docket, inventCompany(serial).number, LONG_FORM, { email: `filer${serial}@example.com` }));
  }
  return { report: reports[0].id, message: reports[2].confirmation.id };
}

async function addRecords({ docket }) {
  await docket.sql(
    `insert into saved_applications (email, session, created_at)
     select 'applicant' || n || '@example.com', '{"step": "address"}', now() - n % 14 * interval '1 day' from generate_series(1, 40) n`,
  );
  const { retentionRun } = await docket.mutate('mutation { retentionRunStart { retentionRun { id } } }');
  return { run: retentionRun.id };
}

/** Gives every area some work, and some trouble. Returns the path of every page, by name. */
export async function setScene(setting) {
  const { job, uncertain, held } = await addPrinting(setting);
  const { plan, rule, action, aCase } = await addPlan(setting);
  const { report, message } = await addReports(setting);
  const { run } = await addRecords(setting);
  await setting.docket.withKey(['PRINTING_SUBMIT', 'PRINTING_READ']);
  return {
    overview: '.',
    exports: 'exports',
    export: `exports/${job}`,
    files: 'files',
    file: `files/${uncertain}`,
    letters: 'letters',
    'held letters': 'letters?status=HELD',
    letter: `letters/${held}`,
    templates: 'templates',
    'new template': 'templates/new',
    template: 'templates/edit/initialPrint',
    versions: 'templates/versions/shortList',
    plans: 'plans',
    'new plan': 'plans/new',
    plan: `plans/${plan}`,
    cases: `plans/${plan}/cases`,
    'plan actions': `plans/${plan}/actions`,
    upload: `plans/${plan}/upload`,
    'plan settings': `plans/${plan}/settings`,
    'new rule': `plans/${plan}/new-rule`,
    rule: `plans/rules/${rule}`,
    'edit rule': `plans/rules/${rule}/edit`,
    case: `plans/cases/${aCase}`,
    actions: 'actions?status=HELD',
    action: `actions/${action}`,
    'action types': 'action-types',
    'management report': 'management-report',
    reports: 'reports',
    report: `reports/${report}`,
    messages: 'messages',
    'failed messages': 'messages?status=FAILED',
    message: `messages/${message}`,
    tables: 'records',
    table: 'records/saved_applications',
    record: 'records/saved_applications/1',
    retention: 'retention',
    'retention run': `retention/${run}`,
    'personal data': 'personal-data',
    restore: 'restore',
    schedules: 'schedules',
    keys: 'keys',
    audit: 'audit',
    search: 'search?text=00101',
    'not found': 'nowhere',
  };
}
