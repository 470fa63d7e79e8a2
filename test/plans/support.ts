import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeXml } from '../../src/support/xml.js';
import { eventually } from '../support/eventually.js';

export const ERRORS = 'userErrors { code field message }';
export const HOUR = 3_600_000;

const RULE = 'id status error casesDone casesTotal actionCounts { total waiting held failed sent cancelled }';
const ACTION =
  'id state priority situation problem problemMessage manuallyCreated actionType { name } case { id reference }';
const CASE = 'id reference status endReason';

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');
export const fromNow = (milliseconds) => new Date(Date.now() + milliseconds).toISOString();
export const faultsOf = ({ userErrors }) => userErrors.map(({ code, field }) => `${code} ${field?.join('.')}`);

export const person = (reference, more = {}) => ({
  reference,
  accessCode: `code${reference}`,
  contact: { forename: 'Ada', surname: 'Example', emailAddress: `${reference}@example.com` },
  ...more,
});

/** The plans API, as a client uses it. `call` gives a payload with its userErrors; the rest throw on any. */
export function plansApi(docket) {
  const call = async (query, variables = undefined) => Object.values(await docket.query(query, variables))[0];

  const api = {
    call,
    /** A mutation that takes only an id. */
    on: (name, id, selection = '') =>
      call(`mutation ($id: ID!) { ${name}(id: $id) { ${selection} ${ERRORS} } }`, { id }),

    tryPlan: (input) =>
      call(
        `mutation ($input: ActionPlanCreateInput!) { actionPlanCreate(input: $input) { actionPlan { id } ${ERRORS} } }`,
        {
          input: { name: randomUUID(), ...input },
        },
      ),
    async plan(cases = [], input = {}) {
      const { id } = succeeded(await api.tryPlan(input)).actionPlan;
      if (cases.length > 0) succeeded(await api.upsert(id, cases));
      return id;
    },
    readPlan: (id, selection) => call(`query ($id: ID!) { actionPlan(id: $id) { ${selection} } }`, { id }),

    upsert: (plan, cases) =>
      call(
        `mutation ($plan: ID!, $cases: [CaseInput!]!) {
           casesUpsert(actionPlanId: $plan, cases: $cases) { count created updated unchanged ended ${ERRORS} } }`,
        { plan, cases },
      ),
    cases: async (plan, selection = CASE) =>
      (await call(`query ($plan: ID) { cases(actionPlanId: $plan, first: 100) { nodes { ${selection} } } }`, { plan }))
        .nodes,
    case: (id, selection = CASE) => call(`query ($id: ID!) { case(id: $id) { ${selection} } }`, { id }),

    saveType: (name, input) =>
      call(
        `mutation ($name: String!, $input: ActionTypeInput!) { actionTypeSave(name: $name, input: $input) { ${ERRORS} } }`,
        {
          name,
          input,
        },
      ),

    tryRule: (plan, input) =>
      call(
        `mutation ($plan: ID!, $input: ActionRuleCreateInput!) {
           actionRuleCreate(actionPlanId: $plan, input: $input) { actionRule { ${RULE} } ${ERRORS} } }`,
        { plan, input: { name: 'Rule', actionType: 'BSNOT', triggerAt: fromNow(-1000), ...input } },
      ),
    rule: async (plan, input = {}) => succeeded(await api.tryRule(plan, input)).actionRule,
    updateRule: (id, input) =>
      call(
        `mutation ($id: ID!, $input: ActionRuleUpdateInput!) {
           actionRuleUpdate(id: $id, input: $input) { actionRule { ${RULE} } ${ERRORS} } }`,
        { id, input },
      ),
    async ruleWhen(id, wanted) {
      const changes = await docket.subscribe(
        `subscription ($id: ID) { actionRuleChanged(id: $id) { actionRule { ${RULE} } } }`,
        { id },
      );
      const { actionRule } = await changes.until((change) => wanted(change.actionRule));
      await changes.close();
      return actionRule;
    },
    distributed: (id) =>
      api.ruleWhen(id, ({ status, actionCounts }) => status === 'FIRED' && actionCounts.waiting === 0),
    /** Makes a rule that is due, and waits until its actions have been distributed. */
    fire: async (plan, input = {}) => api.distributed((await api.rule(plan, input)).id),

    /** Oldest first. */
    actions: async (plan, selection = ACTION) =>
      (
        await call(`query ($plan: ID) { actions(actionPlanId: $plan, first: 100) { nodes { ${selection} } } }`, {
          plan,
        })
      ).nodes.reverse(),
    action: (id, selection = ACTION) => call(`query ($id: ID!) { action(id: $id) { ${selection} } }`, { id }),
    async actionWhen(id, wanted, selection = ACTION) {
      const changes = await docket.subscribe(
        `subscription ($id: ID) { actionChanged(id: $id) { action { ${selection} } } }`,
        { id },
      );
      const { action } = await changes.until((change) => wanted(change.action));
      await changes.close();
      return action;
    },
    inState: (id, state) => api.actionWhen(id, (action) => action.state === state),
    tryAction: (caseId, input, key = randomUUID()) =>
      call(
        `mutation ($caseId: ID!, $key: String!, $input: ActionCreateInput!) {
           actionCreate(caseId: $caseId, idempotencyKey: $key, input: $input) { action { ${ACTION} } ${ERRORS} } }`,
        { caseId, key, input },
      ),
    act: async (caseId, actionType, more = {}) =>
      succeeded(await api.tryAction(caseId, { actionType, ...more })).action.id,
    feedback: (id, outcome, situation = '') =>
      call(
        `mutation ($id: ID!, $input: ActionFeedbackInput!) { actionFeedback(id: $id, input: $input) { action { ${ACTION} } ${ERRORS} } }`,
        { id, input: { outcome, situation } },
      ),
    cancel: (caseId) =>
      call(`mutation ($caseId: ID!) { caseActionsCancel(caseId: $caseId) { actions { id state } ${ERRORS} } }`, {
        caseId,
      }),
    retry: (ids) => call(`mutation ($ids: [ID!]) { actionsRetry(ids: $ids) { count ${ERRORS} } }`, { ids }),

    concerns: async () => (await call('{ concerns { kind } }')).map(({ kind }) => kind),
    schedule: (verb, name) =>
      call(`mutation ($name: String!) { schedule${verb}(name: $name) { ${ERRORS} } }`, { name }),
    /** Waits until plan execution has looked at every case that has arrived. */
    caughtUp: () =>
      eventually(async () =>
        assert.equal((await docket.sql('select from docket.case_arrivals where at <= now() limit 1')).length, 0),
      ),
  };
  return api;
}

export function succeeded(payload) {
  if (payload.userErrors.length > 0) throw new Error(JSON.stringify(payload.userErrors));
  return payload;
}

export function notification(fields) {
  const content = { notificationType: 'ACTIVATED', ...fields };
  return writeXml('caseNotification', 'http://ons.gov.uk/ctp/response/casesvc/message/notification', content);
}
