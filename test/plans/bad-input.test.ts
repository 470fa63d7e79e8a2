import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';
import { fromNow, HOUR, person, plansApi } from './support.js';

const TEXTS = ['', ' ', 'a\0b', '\ud800', 'x'.repeat(5000), "'; --", '__proto__', '0000-01-01'];

let docket, plan, rule, subject, action;
beforeAll(async () => {
  docket = await startDocket();
  const api = plansApi(docket);
  plan = await api.plan([person('a')]);
  rule = (await api.rule(plan, { triggerAt: fromNow(HOUR) })).id;
  subject = (await api.cases(plan))[0].id;
  action = await api.act(subject, 'BSNL');
});
afterAll(() => docket.stop());

const mutation = (call, type = 'String') => `mutation ($value: ${type}!) { ${call} { userErrors { code } } }`;
const query = (call, type = 'String') => `query ($value: ${type}!) { ${call} { __typename } }`;

async function internalErrors(operations, values) {
  const failures = [];
  for (const operation of operations) {
    for (const value of values) {
      const { errors = [] } = await docket.request(operation, { value });
      const codes = errors.map(({ extensions }) => extensions.code).filter((code) => code !== 'BAD_USER_INPUT');
      if (codes.some((code) => code !== 'NOT_FOUND' && code !== 'INVALID'))
        failures.push([operation, value.slice(0, 30), codes]);
    }
  }
  return failures;
}

test('no odd text is an internal error', async () => {
  const operations = [
    ...['name', 'surveyRef', 'surveyName'].map((field) =>
      mutation(`actionPlanUpdate(id: "${plan}", input: { ${field}: $value })`),
    ),
    ...['name: $value', 'actionType: $value', 'filters: [{ field: $value, values: [$value] }]'].map((input) =>
      mutation(`actionRuleUpdate(id: "${rule}", input: { ${input} })`),
    ),
    mutation(
      'actionTypeSave(name: $value, input: { handler: NOTIFY, placeholders: [{ name: $value, field: $value }] })',
    ),
    mutation(`actionCreate(caseId: "${subject}", idempotencyKey: "${randomUUID()}", input: { actionType: $value })`),
    mutation(`actionCreate(caseId: "${subject}", idempotencyKey: $value, input: { actionType: "BSNL" })`),
    mutation(`actionFeedback(id: "${action}", input: { outcome: REQUEST_COMPLETED, situation: $value })`),
    mutation(`casesUpsert(actionPlanId: "${plan}", cases: [{ reference: $value, recordTable: $value }])`),
    mutation(`casesImport(actionPlanId: "${plan}", csv: $value)`),
    query('actionPlan(name: $value)'),
    query('actionPlans(selectors: [{ name: $value, value: $value }])'),
    query('actionType(name: $value)'),
    query('actions(actionType: $value)'),
    query('cases(reference: $value)'),
    query('cases(after: $value)'),
    query(`emailPreview(actionType: $value, caseId: "${subject}")`),
    query(`actionRulePreview(actionPlanId: "${plan}", filters: [{ field: "surname", type: DATE, values: [$value] }])`),
  ];
  expect(await internalErrors(operations, TEXTS)).toEqual([]);
});

test('no odd id is an internal error', async () => {
  const operations = [
    ...['actionPlanPause', 'actionRuleFire', 'actionRuleDelete', 'caseComplete'].map((name) =>
      mutation(`${name}(id: $value)`, 'ID'),
    ),
    ...['caseActionsCancel(caseId: $value)', 'actionsRerun(ids: [$value])', 'actionsRetry(actionPlanId: $value)'].map(
      (call) => mutation(call, 'ID'),
    ),
    ...['case', 'action', 'actionRule', 'actionRuleRecipients', 'managementReport'].map((name) =>
      query(`${name}(id: $value)`, 'ID'),
    ),
    ...['cases', 'actions', 'actionPlanJobs'].map((name) => query(`${name}(actionPlanId: $value)`, 'ID')),
  ];
  expect(await internalErrors(operations, ['', 'a\0b', '9'.repeat(30), randomUUID()])).toEqual([]);
});

test('no far-off date is an internal error', async () => {
  const days = ['0000-01-01', '0001-01-01', '9999-12-31'];
  const dated = mutation(`actionPlanUpdate(id: "${plan}", input: { returnBy: $value })`, 'Date');
  const timed = [
    mutation(`actionRuleUpdate(id: "${rule}", input: { triggerAt: $value })`, 'DateTime'),
    mutation(`actionPlanUpdate(id: "${plan}", input: { lastRunAt: $value })`, 'DateTime'),
  ];
  expect(await internalErrors([dated], days)).toEqual([]);
  expect(
    await internalErrors(
      timed,
      days.flatMap((day) => [`${day}T00:00:00+01:00`, `${day}T23:59:59-01:00`]),
    ),
  ).toEqual([]);
});
