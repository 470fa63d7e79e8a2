import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { ERRORS, faultsOf, fromNow, HOUR, person, plansApi } from './support.js';

let docket, api;
beforeAll(async () => {
  docket = await startDocket({ MANAGEMENT_REPORTS_KEPT: '2' });
  api = plansApi(docket);
});
afterAll(() => docket.stop());

const contacted = async (plan) => (await api.actions(plan)).map((action) => action.case.reference);
const updatePlan = (id, input) =>
  api.call(
    `mutation ($id: ID!, $input: ActionPlanUpdateInput!) { actionPlanUpdate(id: $id, input: $input) { ${ERRORS} } }`,
    { id, input },
  );

describe('plans', () => {
  test('an update changes only what it names, and a name is unique', async () => {
    const id = await api.plan([], { name: 'Spring', surveyRef: '139', exerciseRef: '2027' });
    await api.plan([], { name: 'Autumn' });
    expect(faultsOf(await api.tryPlan({ name: 'Spring' }))).toEqual(['TAKEN input.name']);
    expect(faultsOf(await updatePlan(id, { name: 'Autumn' }))).toEqual(['TAKEN input.name']);
    expect(faultsOf(await updatePlan(randomUUID(), { name: 'Winter' }))).toEqual(['NOT_FOUND id']);
    expect(faultsOf(await updatePlan(id, { periodStart: '2027-01-01' }))).toEqual(['INVALID input.periodEnd']);

    await updatePlan(id, { description: 'Changed', exerciseRef: null });
    const plan = await api.readPlan(id, 'name description surveyRef exerciseRef');
    expect(plan).toEqual({ name: 'Spring', description: 'Changed', surveyRef: '139', exerciseRef: null });
  });

  test('every fault in the input is reported at once', async () => {
    expect(faultsOf(await api.tryPlan({ name: ' ', surveyRef: '../x' }))).toEqual([
      'INVALID input.name',
      'INVALID input.surveyRef',
    ]);
    const refused = await api.tryRule(await api.plan(), { priority: 6, actionType: 'NONE' });
    expect(faultsOf(refused)).toEqual(['INVALID input.priority', 'NOT_FOUND input.actionType']);
  });

  test('selectors find the plans that have them all', async () => {
    const exercise = { name: 'collectionExerciseId', value: randomUUID() };
    const enrolment = (value) => ({ name: 'activeEnrolment', value });
    const letters = await api.plan([], { selectors: [exercise, enrolment('false')] });
    const emails = await api.plan([], { selectors: [exercise, enrolment('true')] });
    const find = async (...selectors) =>
      (
        await api.call('query ($selectors: [SelectorInput!]) { actionPlans(selectors: $selectors) { nodes { id } } }', {
          selectors,
        })
      ).nodes;
    expect(await find(exercise)).toEqual([{ id: emails }, { id: letters }]);
    expect(await find(exercise, enrolment('false'))).toEqual([{ id: letters }]);
    expect(await find(enrolment('maybe'))).toEqual([]);
  });

  test('the fourteen standard types are there', async () => {
    const types = await api.call('{ actionTypes { name handler canCancel responseRequired } }');
    const named = (matches) =>
      types
        .filter(matches)
        .map(({ name }) => name)
        .join(' ');
    expect(named(({ handler }) => handler === 'PRINTER')).toBe(
      'BSNL BSNOT BSREM BSRL SOCIALNOT SOCIALPRENOT SOCIALREM',
    );
    expect(named(({ handler }) => handler === 'NOTIFY')).toBe('BSNE BSNUE BSNUL BSRE BSSNE SOCIALSNE');
    expect(named(({ handler }) => handler === 'FIELD')).toBe('SOCIALICF');
    expect(named(({ canCancel }) => !canCancel)).toBe('BSNOT BSREM BSSNE SOCIALSNE');
    expect(named(({ responseRequired }) => responseRequired)).toBe('');
  });

  test('a paused plan fires and distributes nothing until it resumes', async () => {
    const plan = await api.plan([person('a')]);
    await api.on('actionPlanPause', plan);
    const [{ id: caseId }] = await api.cases(plan);
    const byHand = await api.act(caseId, 'BSNL');
    const rule = await api.rule(plan);
    await api.fire(await api.plan([person('elsewhere')]));
    await eventually(async () =>
      expect(await api.action(byHand, 'state dueAt')).toEqual({ state: 'SUBMITTED', dueAt: null }),
    );
    expect((await api.readPlan(plan, 'rules { status }')).rules).toEqual([{ status: 'SCHEDULED' }]);

    await api.on('actionPlanResume', plan);
    await api.inState(byHand, 'COMPLETED');
    expect((await api.distributed(rule.id)).actionCounts.sent).toBe(1);
  });

  test('closing a plan closes its cases, withdraws their letters and skips its rules', async () => {
    const plan = await api.plan([person('a'), person('b')]);
    await api.fire(plan);
    await api.rule(plan, { triggerAt: fromNow(HOUR) });
    await api.on('actionPlanClose', plan);
    await eventually(async () => expect(await api.readPlan(plan, 'status')).toEqual({ status: 'CLOSED' }));

    expect(await api.readPlan(plan, 'caseCounts { closed } actionCounts { cancelled } rules { status }')).toEqual({
      caseCounts: { closed: 2 },
      actionCounts: { cancelled: 2 },
      rules: [{ status: 'FIRED' }, { status: 'SKIPPED' }],
    });
    expect(faultsOf(await api.upsert(plan, [person('c')]))).toEqual(['WRONG_STATE actionPlanId']);
    expect(faultsOf(await api.on('actionPlanResume', plan))).toEqual(['WRONG_STATE id']);
  });
});

describe('rules', () => {
  test('a rule gives each case one action, and records one job however many passes follow', async () => {
    const plan = await api.plan([person('a'), person('b')]);
    const rule = await api.fire(plan);
    expect(rule).toMatchObject({ casesDone: 2, casesTotal: 2, actionCounts: { total: 2, sent: 2 } });
    const action = {
      state: 'COMPLETED',
      priority: 3,
      createdBy: 'SYSTEM',
      manuallyCreated: false,
      actionRule: { id: rule.id },
    };
    expect(await api.actions(plan, 'state priority createdBy manuallyCreated actionRule { id }')).toEqual([
      action,
      action,
    ]);

    await api.fire(await api.plan([person('elsewhere')]));
    const jobs = await api.call(
      'query ($plan: ID!) { actionPlanJobs(actionPlanId: $plan) { nodes { state actionsCreated } } }',
      { plan },
    );
    expect(jobs.nodes).toEqual([{ state: 'COMPLETED', actionsCreated: 2 }]);
    expect((await api.readPlan(plan, 'lastRunAt')).lastRunAt).not.toBeNull();
  });

  test('moving its time never repeats an action, and a used rule cannot be deleted', async () => {
    const plan = await api.plan([person('a')]);
    const { id } = await api.fire(plan);
    expect((await api.updateRule(id, { triggerAt: fromNow(HOUR) })).actionRule.status).toBe('SCHEDULED');
    await api.upsert(plan, [person('b')]);
    await api.updateRule(id, { triggerAt: fromNow(-HOUR) });
    await api.distributed(id);
    expect(await contacted(plan)).toEqual(['a', 'b']);

    expect(faultsOf(await api.on('actionRuleDelete', id))).toEqual(['IN_USE id']);
    const unused = await api.rule(plan, { triggerAt: fromNow(HOUR) });
    expect(faultsOf(await api.on('actionRuleDelete', unused.id))).toEqual([]);
    expect((await api.readPlan(plan, 'rules { id }')).rules).toEqual([{ id }]);
  });

  test("a case that arrives within 24 hours of a rule's time gets it, and a later one does not", async () => {
    const plan = await api.plan();
    const { id } = await api.fire(plan, { triggerAt: fromNow(-23.9 * HOUR) });
    await api.upsert(plan, [{ reference: 'in time' }]);
    await api.ruleWhen(id, ({ actionCounts }) => actionCounts.sent === 1);

    await docket.sql(`update docket.action_rules set open_until = open_until - interval '7 minutes' where id = $1`, [
      id,
    ]);
    await api.upsert(plan, [{ reference: 'late' }]);
    await api.caughtUp();
    expect(await contacted(plan)).toEqual(['in time']);
  });

  test('a rule that Docket was down for fires if under 24 hours late, and otherwise waits for a person', async () => {
    const plan = await api.plan([person('a')]);
    const [late, tooLate] = [
      await api.rule(plan, { triggerAt: fromNow(HOUR) }),
      await api.rule(plan, { triggerAt: fromNow(HOUR) }),
    ];
    for (const [{ id }, hours] of [
      [late, 23],
      [tooLate, 25],
    ]) {
      await docket.sql('update docket.action_rules set trigger_at = $2 where id = $1', [id, fromNow(-hours * HOUR)]);
    }
    expect((await api.distributed(late.id)).actionCounts.sent).toBe(1);
    expect((await api.ruleWhen(tooLate.id, ({ status }) => status === 'MISSED')).actionCounts.total).toBe(0);
    expect(await api.concerns()).toContain('MISSED_RULES');

    await api.on('actionRuleFire', tooLate.id);
    expect((await api.distributed(tooLate.id)).actionCounts.sent).toBe(1);
    expect(faultsOf(await api.on('actionRuleFire', tooLate.id))).toEqual(['WRONG_STATE id']);
  });

  test('a rule made over 24 hours in the past is missed, and can be skipped', async () => {
    const rule = await api.rule(await api.plan([person('a')]), { triggerAt: fromNow(-25 * HOUR) });
    expect(rule.status).toBe('MISSED');
    expect((await api.on('actionRuleSkip', rule.id, 'actionRule { status }')).actionRule.status).toBe('SKIPPED');
    expect(await api.concerns()).not.toContain('MISSED_RULES');
  });

  test('a broken rule stops no other, and ends as FAILED', async () => {
    const plan = await api.plan([person('a')]);
    const broken = await api.rule(plan, { triggerAt: fromNow(HOUR) });
    await docket.sql(`update docket.action_rules set filters = '[{}]', trigger_at = now() where id = $1`, [broken.id]);
    await api.ruleWhen(broken.id, ({ error }) => error);
    const { id } = await api.fire(plan);
    await api.upsert(plan, [person('late')]);
    await api.ruleWhen(id, ({ actionCounts }) => actionCounts.sent === 2);

    await docket.sql('update docket.action_rules set failures = 2, retry_at = now() where id = $1', [broken.id]);
    await api.ruleWhen(broken.id, ({ status }) => status === 'FAILED');
    expect(await api.concerns()).toContain('FAILED_RULES');
    await api.updateRule(broken.id, { filters: [] });
    await api.on('actionRuleFire', broken.id);
    expect((await api.distributed(broken.id)).actionCounts.sent).toBe(2);
  });

  test('actions page newest first, across rules and those made by hand', async () => {
    const plan = await api.plan([person('a'), person('b')]);
    const first = await api.fire(plan);
    await api.act((await api.cases(plan))[0].id, 'BSNL');
    await api.fire(plan, { actionType: 'BSNL' });
    const walk = async (filter) => {
      const seen = [];
      for (let after = null, more = true; more;) {
        const { totalCount, nodes, pageInfo } = await api.call(
          `query ($after: String) { actions(${filter}, first: 2, after: $after) {
             totalCount nodes { actionType { name } case { reference } } pageInfo { hasNextPage endCursor } } }`,
          { after },
        );
        seen.push(...nodes.map((action) => `${action.actionType.name} ${action.case.reference}`));
        [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
        if (!more) expect(totalCount).toBe(seen.length);
      }
      return seen;
    };
    expect(await walk(`actionPlanId: "${plan}"`)).toEqual(['BSNL b', 'BSNL a', 'BSNL a', 'BSNOT b', 'BSNOT a']);
    expect(await walk(`actionPlanId: "${plan}", actionType: "BSNL"`)).toEqual(['BSNL b', 'BSNL a', 'BSNL a']);
    expect(await walk(`actionRuleId: "${first.id}", state: COMPLETED`)).toEqual(['BSNOT b', 'BSNOT a']);
    expect(await walk('actionPlanId: "nonsense"')).toEqual([]);
  });

  test('higher priorities are distributed first', async () => {
    const plan = await api.plan([person('a')]);
    const [{ id: caseId }] = await api.cases(plan);
    await docket.pauseJob('plans-distribution');
    const ids = [];
    for (const priority of [4, 1, 5, 2]) ids[priority] = await api.act(caseId, 'BSNL', { priority });
    await api.schedule('Resume', 'plans-distribution');
    await api.inState(ids[5], 'COMPLETED');
    const letters = await docket.sql(
      'select action_id from docket.print_requests where action_id = any($1) order by id',
      [ids.flat()],
    );
    expect(letters.map((letter) => letter.action_id)).toEqual(ids.flat());
  });
});

describe('filters', () => {
  let plan;
  beforeAll(async () => {
    plan = await api.plan(
      [
        {
          reference: 'a',
          companyNumber: '1234',
          address: { postcode: 'CF10 1AA' },
          attributes: { Region: 'Wales', staff: 9, 'Due on': '2027-03-05' },
        },
        {
          reference: 'b',
          surveyRef: '2',
          attributes: { region: "x' or '1'='1", staff: '1,200', due_on: '6 Mar 2027' },
        },
        { reference: 'c', attributes: { staff: 'many' } },
      ],
      { surveyRef: '1' },
    );
  });
  const PREVIEW = `query ($plan: ID!, $filters: [CaseFilterInput!]!) {
    actionRulePreview(actionPlanId: $plan, filters: $filters) { totalCount nodes { reference } } }`;

  test.each([
    ['region', 'IS', 'TEXT', ['WALES', 'Scotland'], 'a'],
    ['region', 'IS', 'TEXT', ["x' or '1'='1"], 'b'],
    ['REGION', 'IS_NOT', 'TEXT', ['Wales'], 'bc'],
    ['region', 'PRESENT', 'TEXT', [], 'ab'],
    ['region', 'ABSENT', 'TEXT', [], 'c'],
    ['staff', 'GREATER_THAN', 'NUMBER', ['9'], 'b'],
    ['staff', 'AT_LEAST', 'NUMBER', ['9'], 'ab'],
    ['staff', 'IS', 'NUMBER', ['1200.0'], 'b'],
    ['due on', 'LESS_THAN', 'DATE', ['2027-03-06'], 'a'],
    ['dueOn', 'AT_MOST', 'DATE', ['2027-03-06'], 'ab'],
    ['postcode', 'STARTS_WITH', 'TEXT', ['cf1'], 'a'],
    ['company number', 'IS', 'TEXT', ['1234'], 'a'],
    ['surveyRef', 'IS', 'TEXT', ['1'], 'ac'],
  ])('%s %s %s %j', async (field, operator, type, values, expected) => {
    const { totalCount, nodes } = await api.call(PREVIEW, { plan, filters: [{ field, operator, type, values }] });
    expect([totalCount, nodes.map(({ reference }) => reference).join('')]).toEqual([expected.length, expected]);
  });

  test.each([
    [{ field: 'regoin', values: ['Wales'] }, 'No case in this plan has'],
    [{ field: 'staff', operator: 'AT_LEAST', values: ['9'] }, 'needs the type NUMBER or DATE'],
    [{ field: 'staff', type: 'NUMBER', values: ['nine'] }, 'is not a number'],
    [{ field: 'due on', type: 'DATE', values: ['2027-02-30'] }, 'is not a date'],
    [{ field: 'region' }, 'takes 1 to'],
  ])('%j is refused', async (filter, message) => {
    expect((await api.tryRule(plan, { filters: [filter] })).userErrors[0].message).toContain(message);
  });

  const planOf = (values) =>
    api.plan(values.map((value, index) => ({ reference: `r${index}`, attributes: { value } })));

  test.each([
    ['NUMBER', '1200', ['1200', '1,200', '1 200', '£1,200.00', '01200', '1200.000']],
    ['NUMBER', '1200', ['1.20E+03', '１２００']],
    ['TEXT', 'Wales', ['wales', 'Wales.', 'Ｗａｌｅｓ']],
    ['TEXT', 'YNYS MÔN', ['Ynys Môn', 'ynys mo\u0302n']],
    ['NUMBER', '0.125', ['0.125']],
    ['DECIMAL', '1.200', ['1.200', '1.2']],
    ['DATE', '2027-03-25', ['2027/3/25', '2027-03-25T09:00:00Z', '25/03/2027', '3/25/27', '25.3.27']],
    ['DATE', '2027-03-05', ['5 March 2027', '05-Mar-27 00:00', 'March 5, 2027']],
    ['DATE', '1985-03-03', ['3/3/85']],
    ['DATE_DAY_FIRST', '2027-03-05', ['5/3/27', '2027-03-05', 'Mar 5 2027']],
    ['DATE_MONTH_FIRST', '2027-05-03', ['5/3/27', '3 May 2027']],
  ])('the %s %s may be written as %j', async (type, value, spellings) => {
    const filters = [{ field: 'value', type, values: [value] }];
    expect((await api.call(PREVIEW, { plan: await planOf(spellings), filters })).totalCount).toBe(spellings.length);
  });

  test.each([
    ['NUMBER', '1.200'],
    ['DECIMAL', '1.200,50'],
    ['DATE', '5/3/27'],
    ['DATE', '31/02/2027'],
    ['DATE', '0000-13-00'],
    ['DATE', 'Mar May 2027'],
    ['DATE_DAY_FIRST', '03/25/2027'],
    ['DATE_MONTH_FIRST', '25/03/2027'],
  ])('a %s filter is refused, and so is its preview, if a case has %s', async (type, value) => {
    const own = await planOf([value]);
    const filters = [{ field: 'value', type, values: [type.startsWith('DATE') ? '2027-03-05' : '1'] }];
    const message = 'Case r0 has a "value" that cannot be read';
    expect((await api.tryRule(own, { filters })).userErrors[0].message).toContain(message);
    expect((await docket.request(PREVIEW, { plan: own, filters })).errors[0].message).toContain(message);
  });

  test('a rule fails, and contacts nobody, if cases that came after it do not fit its filters', async () => {
    const own = await api.plan();
    const isNot = (field, more) => [{ field, operator: 'IS_NOT', values: ['2027-03-05'], ...more }];
    const fired = await api.fire(own, { filters: isNot('due', { type: 'DATE' }) });
    const misspelt = await api.rule(own, { filters: isNot('dew'), triggerAt: fromNow(HOUR) });
    await api.upsert(own, [{ reference: 'a', attributes: { due: '5/3/27' } }]);
    await api.on('actionRuleFire', misspelt.id);
    const errorOf = async ({ id }) => (await api.ruleWhen(id, ({ status }) => status === 'FAILED')).error;
    expect(await errorOf(fired)).toContain('Case a has a "due" that cannot be read');
    expect(await errorOf(misspelt)).toContain('attribute called "dew"');
    expect(await contacted(own)).toEqual([]);

    await api.updateRule(fired.id, { filters: isNot('due', { type: 'DATE_MONTH_FIRST' }) });
    await api.on('actionRuleFire', fired.id);
    expect((await api.distributed(fired.id)).actionCounts.sent).toBe(1);
  });

  test('a reference matches in either letter case, with or without accents in it', async () => {
    const own = await api.plan([{ reference: 'MÔN' }, { reference: 'MON' }, { reference: 'other' }]);
    const filters = [{ field: 'reference', values: ['môn', 'mon'] }];
    expect((await api.call(PREVIEW, { plan: own, filters })).totalCount).toBe(2);
  });

  test('a large plan lists and counts the same recipients whether they are many, few or all at its end', async () => {
    const own = await api.plan();
    await docket.sql(
      `insert into docket.cases (id, plan_id, reference)
       select (left($1::text, 24) || lpad(n::text, 12, '0'))::uuid, $1::uuid, n from generate_series(1, 5200) n`,
      [own],
    );
    const recipients = async (filter) => {
      const seen = [];
      const totals = new Set();
      for (let after = null, more = true; more;) {
        const { totalCount, nodes, pageInfo } = await api.call(
          `query ($own: ID!, $filters: [CaseFilterInput!]!, $after: String) {
             actionRulePreview(actionPlanId: $own, filters: $filters, first: 50, after: $after) {
               totalCount nodes { reference } pageInfo { endCursor hasNextPage } } }`,
          { own, filters: [{ field: 'reference', type: 'NUMBER', ...filter }], after },
        );
        seen.push(...nodes.map(({ reference }) => Number(reference)));
        totals.add(totalCount);
        [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
      }
      expect([...totals]).toEqual([seen.length]);
      return seen;
    };
    const hundredFrom = (first) => Array.from({ length: 100 }, (_, index) => first + index);
    expect(await recipients({ operator: 'AT_MOST', values: ['100'] })).toEqual(hundredFrom(1));
    expect(await recipients({ operator: 'AT_LEAST', values: ['5101'] })).toEqual(hundredFrom(5101));
    expect(await recipients({ values: ['5200', '7', '5001', '9999'] })).toEqual([7, 5001, 5200]);
    expect(await recipients({ values: ['9999'] })).toEqual([]);
  });

  test('a rule contacts those in its preview', async () => {
    const filters = [
      { field: 'region', operator: 'PRESENT' },
      { field: 'reference', operator: 'IS_NOT', values: ['a'] },
    ];
    const { id } = await api.rule(plan, { filters, triggerAt: fromNow(HOUR) });
    const recipients = async () =>
      (await api.call('query ($id: ID!) { actionRuleRecipients(id: $id) { nodes { reference } } }', { id })).nodes;
    expect(await recipients()).toEqual([{ reference: 'b' }]);
    await api.on('actionRuleFire', id);
    await api.distributed(id);
    expect([await contacted(plan), await recipients()]).toEqual([['b'], []]);
  });
});

describe('the management report', () => {
  const make = async () =>
    (
      await docket.mutate(
        'mutation { managementReportRun { managementReport { id downloadUrl rows { actionPlanName count state } } } }',
      )
    ).managementReport;

  test('counts actions and the cases still without one, and is quoted as CSV', async () => {
    const description = '=Chase, "firmly"';
    const plan = await api.plan([person('a'), person('b'), person('c')], { description });
    const filters = [{ field: 'reference', values: ['none'] }];
    await api.fire(plan, { triggerAt: fromNow(-HOUR) });
    await api.rule(plan, { actionType: 'BSRE', triggerAt: '2099-07-01T08:00:00Z' });
    await api.rule(plan, { actionType: 'BSRL', triggerAt: '2099-07-02T08:00:00Z', filters });
    await api.on('caseComplete', (await api.cases(plan))[0].id);

    const report = await make();
    expect(
      report.rows.filter((row) => row.actionPlanName === description).map(({ count, state }) => `${count} ${state}`),
    ).toEqual(['1 CANCELLED', '2 COMPLETED', '2 null', '0 null']);
    const lines = (await (await docket.fetch(report.downloadUrl)).text()).split('\r\n');
    const { number } = await api.readPlan(plan, 'number');
    expect(lines[0]).toBe(
      'Action Plan No,Action Plan Name,Action Type,Action Plan Start Date,Trigger Time,Handler,Count,State',
    );
    expect(lines).toContain(`${number},"'=Chase, ""firmly""",Business reminder e-mail,,2099-07-01 09:00:00,Notify,2,`);
    expect((await docket.client().fetch(report.downloadUrl)).status).toBe(401);
  });

  test('is made by its job, and only the latest are kept', async () => {
    await make();
    const { id } = await make();
    await docket.runJob('plans-management-report');
    await eventually(async () =>
      expect((await api.call('{ managementReports { nodes { id } } }')).nodes).toEqual([
        { id: String(Number(id) + 1) },
        { id },
      ]),
    );
  });
});

test('the counts agree with the rows, before and after they are compacted', async () => {
  const counted = () => docket.sql('select plan_id, state, count(*) from docket.actions group by 1, 2 order by 1, 2');
  const tallied = () =>
    docket.sql(
      'select plan_id, state, sum(count) as count from docket.action_tallies group by 1, 2 having sum(count) <> 0 order by 1, 2',
    );
  expect(await tallied()).toEqual(await counted());
  await docket.runJob('plans-upkeep');
  await eventually(async () =>
    expect(await docket.sql('select from docket.action_tallies where not folded')).toEqual([]),
  );
  expect(await tallied()).toEqual(await counted());
});
