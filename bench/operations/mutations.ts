import { randomUUID as fresh } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { documentFor, fieldsOf, findIds, schema } from '../../test/operations/every-field.js';
import { request } from '../../test/printing/samples.js';
import { LONG_FORM, signIn } from '../../test/reports/support.js';
import type { TestDocket } from '../../test/support/docket.js';
import type { Operation } from './operation.js';

const BATCH = 100;
const NOTIFICATION = readFileSync('test/plans/samples/case-notification.xml', 'utf8');
const table = 'saved_applications';
const companyNumber = '09990040';
const DRAFT = { startDate: '1/1/23', endDate: '30/6/23', hasQualifyingContracts: 'no', paymentCodes: 'no' };
const answers = (typed: object): object[] => Object.entries(typed).map(([name, text]) => ({ name, text }));
const batch = <Item>(make: () => Item): Item[] => Array.from({ length: BATCH }, make);

/** Arguments, in the order of calling. `last` has each type's id from the latest answer, and the newest unfinished work. */
const inputs = (scene: any, last: any): Record<string, object> => ({
  actionPlanPause: { id: scene.ActionPlan },
  actionPlanResume: { id: scene.ActionPlan },
  actionPlanUpdate: { id: scene.ActionPlan, input: { surveyName: fresh() } },
  casesUpsert: { actionPlanId: scene.ActionPlan, cases: batch(() => ({ reference: fresh() })) },
  casesImport: { actionPlanId: scene.ActionPlan, csv: ['reference', ...batch(fresh)].join('\n') },
  caseNotificationsSubmit: {
    xml: batch(() =>
      NOTIFICATION.replace(/(?<=<caseId>)[^<]+/, fresh()).replace(/(?<=<actionPlanId>)[^<]+/, scene.ActionPlan),
    ),
  },
  actionRuleCreate: {
    actionPlanId: scene.ActionPlan,
    input: { name: fresh(), actionType: 'BSREM', triggerAt: new Date(Date.now() + 1e9).toISOString() },
  },
  actionRuleUpdate: { id: last.ActionRule, input: { filters: [{ field: 'Region', values: ['Wales'] }] } },
  actionRuleSkip: { id: last.ActionRule },
  actionRuleFire: { id: last.ActionRule },
  actionRuleDelete: { id: last.ActionRule },
  actionTypeSave: { name: 'BSREM', input: { description: 'Reminder' } },
  actionCreate: { caseId: last.openCase, idempotencyKey: fresh(), input: { actionType: 'BSNL' } },
  actionUpdate: { id: last.Action, input: { priority: 1 } },
  caseActionsCancel: { caseId: last.openCase },
  actionsRerun: { ids: [last.Action] },
  actionFeedback: { id: scene.Action, input: { outcome: 'REQUEST_COMPLETED' } },
  actionsRetry: { problem: 'HELD' },
  caseComplete: { id: last.openCase },
  caseClose: { id: last.openCase },
  actionPlanCreate: { input: { name: fresh() } },
  actionPlanClose: { id: last.ActionPlan },
  managementReportRun: {},

  templateSave: { name: 'shortList', input: { content: `{{ iac }}:${fresh()}` } },
  templateRestore: { name: 'shortList', version: 1 },
  templateMappingSet: { actionType: 'BENCH', input: { template: 'shortList', fileNamePrefix: 'BENCH' } },
  templateMappingRemove: { actionType: 'BENCH' },
  instructionsSubmit: { xml: batch(() => request().xml) },
  printRequestCorrect: { actionId: last.heldLetter, changes: [{ name: 'iac', value: 'corrected' }] },
  printRequestsRelease: { status: 'HELD', limit: BATCH },
  printRequestsCancel: { status: 'WAITING', limit: BATCH / 2 },
  exportRun: {},
  exportFileMarkReported: { id: scene.ExportFile },
  exportFileMarkDelivered: { id: scene.ExportFile },
  exportFileResend: { id: scene.ExportFile, idempotencyKey: fresh(), printAgain: true },
  exportFilesResendFailed: {},

  reportDraftSave: { companyNumber, answers: answers(DRAFT) },
  reportDraftFile: {
    companyNumber,
    idempotencyKey: fresh(),
    answers: answers({ confirmedBy: 'Al', confirmed: 'yes' }),
  },
  reportDraftDiscard: { companyNumber },
  reportFile: { companyNumber, idempotencyKey: fresh(), filerEmail: 'filer@example.com', input: LONG_FORM },
  reportArchive: { id: scene.Report },
  reportRestore: { id: scene.Report },
  filerSignOut: {},

  messageRetry: { id: last.pendingMessage, input: { recipient: 'corrected@example.com' } },
  messageCancel: { id: last.pendingMessage },
  messagesRetry: { status: 'FAILED', kind: 'CONFIRMATION' },
  messagesCancel: { status: 'FAILED' },
  messageSendingPause: {},
  messageSendingResume: {},

  recordCreate: { table, data: { email: 'bench@example.com', session: { step: 'a'.repeat(2000) } } },
  recordUpdate: { table, key: last.Record, data: { job_role: 'Clerk' } },
  recordDelete: { table, key: last.Record },
  retentionRunStart: {},
  personalDataErase: { email: 'alex2@example.com' },

  apiKeyCreate: { input: { name: 'bench', permissions: ['PLANS_READ'] } },
  apiKeyRevoke: { id: last.ApiKey },
  staffSignOut: {},
  scheduleResume: { name: 'access-purge' },
  schedulePause: { name: 'access-purge' },
  scheduleRun: { name: 'access-purge' },
  restoreHoldRelease: {},
});

const UNFINISHED = `
  select (select id from docket.cases where status = 'OPEN' and exercise_id is null order by id desc limit 1) as "openCase",
         (select action_id from docket.print_letters where status = 'HELD' order by id desc limit 1) as "heldLetter",
         (select id from docket.messages where status = 'PENDING' order by position desc limit 1) as "pendingMessage"`;

export async function* mutations(docket: TestDocket): AsyncIterable<Operation> {
  const scene = await findIds(docket);
  const filer = await signIn(docket, companyNumber);
  const last = {};
  const names = Object.keys(inputs(scene, last));
  const forgotten = fieldsOf(schema.getMutationType()).find(({ name }) => !names.includes(name));
  if (forgotten) throw new Error(`Add an input for ${forgotten.name}`);

  for (const name of names) {
    const args = inputs(scene, { ...last, ...(await docket.sql(UNFINISHED))[0] })[name];
    const document = documentFor('mutation', schema.getMutationType().getFields()[name], args);
    const run = async (): Promise<void> => {
      const payload = await (name === 'filerSignOut' ? filer : docket).mutate(document, args);
      for (const item of Object.values<any>(payload)) if (item?.__typename) last[item.__typename] = item.id ?? item.key;
    };
    yield { name: `mutation ${name}`, run, once: true };
  }
}
