import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType, isLeafType, isRequiredArgument } from 'graphql';

export const schema = buildSchema(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'));

export const fieldsOf = (type) => Object.values(getNamedType(type).getFields());

export const isPaged = ({ args }) => args.some(({ name }) => name === 'first');

/** Every field of a type, following links to other objects so many times. */
export function everyField(type, links = 2) {
  if (isLeafType(getNamedType(type))) return '';
  const selected = fieldsOf(type)
    .filter((field) => field.name !== 'edges' && (links > 0 || isLeafType(getNamedType(field.type))))
    .map((field) => field.name + everyField(field.type, field.name === 'nodes' ? links : links - 1));
  return ` { __typename ${selected.join(' ')} }`;
}

/** An operation on one root field, with a variable for each of these arguments. */
export function documentFor(kind, field, args, selection = everyField(field.type)) {
  const given = field.args.filter(({ name }) => name in args);
  const list = (write) => (given.length > 0 ? `(${given.map(write).join(', ')})` : '');
  const variables = list(({ name, type }) => `$${name}: ${type}`);
  return `${kind} ${variables} { ${field.name}${list(({ name }) => `${name}: $${name}`)}${selection} }`;
}

/** The ids of things in the console's scene, by the field that finds them. */
export async function findIds(docket) {
  const [ids] = await docket.sql(`
    select (select id from docket.action_plans order by number limit 1) as "ActionPlan",
           (select id from docket.action_rules where name = 'Invitation letter') as "ActionRule",
           (select id from docket.action_rules where name = 'Reminder letter') as "ActionRuleRecipients",
           (select id from docket.plan_jobs order by id limit 1) as "ActionPlanJob",
           (select id from docket.actions order by id limit 1) as "Action",
           (select case_id from docket.actions order by id limit 1) as "Case",
           (select id from docket.export_jobs order by position limit 1) as "ExportJob",
           (select id from docket.export_files order by position limit 1) as "ExportFile",
           (select action_id from docket.print_requests order by id limit 1) as "PrintRequest",
           (select id from docket.messages order by position limit 1) as "Message",
           (select id from docket.retention_runs order by position limit 1) as "RetentionRun",
           (select min(id) from docket.management_reports) as "ManagementReport",
           (select min(id) from docket.reports) as "Report"`);
  return ids;
}

/** A value that finds something in the scene, for an argument of a query or subscription. */
export function sampleOf(field, { name }, ids) {
  const subject = field.name.replace(/Changed$/, '').replace(/^./, (letter) => letter.toUpperCase());
  const samples = {
    id: ids[subject],
    actionId: ids.PrintRequest,
    actionPlanId: ids.ActionPlan,
    actionRuleId: ids.ActionRule,
    actionType: field.name === 'emailPreview' ? 'BSNE' : 'BSNOT',
    action: 'actionRuleCreate',
    actorId: 'nobody',
    answers: { isUkCompany: true },
    caseId: ids.Case,
    companyNumber: '09990001',
    days: 366,
    email: 'alex1@example.com',
    endDate: '2025-12-31',
    exportFileId: ids.ExportFile,
    filters: [{ field: 'Region', values: ['Wales'] }],
    financialYearStart: '2025-01-01',
    holdReason: 'iac contains the separator ":"',
    input: { content: '{{ sampleUnitRef }}:{{ iac }}' },
    key: '1',
    name: { ActionType: 'BSNOT', RecordTable: 'saved_applications', ActionPlan: 'None' }[subject] ?? 'initialPrint',
    number: '09990001',
    placeholders: [{ name: 'name', field: 'surname' }],
    range: { column: 'created_at', from: new Date(Date.now() - 3_600_000).toISOString() },
    recipient: 'alex1@example.com',
    reference: '00101',
    search: 'ltd',
    selectors: [{ name: 'survey', value: 'PPR' }],
    skip: 50,
    sourceId: ids.Action,
    startDate: '2025-01-01',
    status: ['FIRED', 'SCHEDULED'],
    table: 'saved_applications',
    text: '00101',
    where: { column: 'email', value: 'applicant1@example.com' },
    withinDays: 366,
    withValue: 'job_role',
  };
  if (samples[name] === undefined) throw new Error(`Add a sample for ${field.name}(${name})`);
  return samples[name];
}

export const requiredArgs = (field, ids) =>
  Object.fromEntries(field.args.filter(isRequiredArgument).map((arg) => [arg.name, sampleOf(field, arg, ids)]));
