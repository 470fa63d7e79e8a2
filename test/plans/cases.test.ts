import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { temporaryFolder } from '../support/servers.js';
import { ERRORS, faultsOf, person, plansApi } from './support.js';

let docket, api;
beforeAll(async () => {
  docket = await startDocket();
  api = plansApi(docket);
});
afterAll(() => docket.stop());

const DETAILS = 'reference companyNumber accessCode contact { surname emailAddress } address { postcode } attributes';

test('cases are listed in order of arrival, whatever their plans and statuses', async () => {
  const [one, other] = [await api.plan(), await api.plan()];
  for (const [index, plan] of [one, other, one, other, one, one].entries())
    await api.upsert(plan, [person(`r${index}`)]);
  const all = [...(await api.cases(one, 'id reference')), ...(await api.cases(other, 'id reference'))];
  for (const { id, reference } of all) if (['r1', 'r2', 'r5'].includes(reference)) await api.on('caseClose', id);
  const list = async (filter, after = undefined) => {
    const { nodes, pageInfo } = await api.call(
      `query ($after: String) { cases(${filter}, first: 2, after: $after) { nodes { reference } pageInfo { hasNextPage endCursor } } }`,
      { after },
    );
    const rest = pageInfo.hasNextPage ? await list(filter, pageInfo.endCursor) : [];
    return [...nodes.map(({ reference }) => reference), ...rest];
  };
  expect(await list(`actionPlanId: "${one}"`)).toEqual(['r0', 'r2', 'r4', 'r5']);
  expect(await list(`actionPlanId: "${one}", status: OPEN`)).toEqual(['r0', 'r4']);
  expect(await list('status: CLOSED')).toEqual(['r1', 'r2', 'r5']);
});

describe('casesUpsert', () => {
  test('changes what it names, clears what is null, and keeps the rest', async () => {
    const plan = await api.plan([person('a', { attributes: { Region: 'Wales', size: 3 } }), person('b')]);
    const changes = [
      { reference: 'a', accessCode: null, contact: { surname: 'New' }, attributes: { region: 'Fife' } },
      person('b'),
      { reference: 'c' },
    ];
    expect(await api.upsert(plan, changes)).toMatchObject({ count: 3, created: 1, updated: 1, unchanged: 1 });
    expect((await api.cases(plan, DETAILS))[0]).toMatchObject({
      accessCode: null,
      contact: { surname: 'New', emailAddress: 'a@example.com' },
      attributes: { Region: 'Fife', size: '3' },
    });
    expect((await api.readPlan(plan, 'attributeNames')).attributeNames).toEqual(['Region', 'size']);
  });

  test('reports every fault, and stores nothing', async () => {
    const plan = await api.plan();
    const refused = await api.upsert(plan, [
      person('good'),
      { reference: ' ', companyNumber: 'not one', contact: { emailAddress: 'nobody' } },
      { reference: 'good', surveyRef: 'a/b', recordKey: '1', attributes: { nested: {}, nul: '\0' } },
    ]);
    expect(faultsOf(refused).map((fault) => fault.replace('INVALID cases.', ''))).toEqual([
      '1.companyNumber',
      '1.contact.emailAddress',
      '1.reference',
      '2.attributes.nested',
      '2.surveyRef',
      '2.attributes.nul',
      '2.recordTable',
      '2.reference',
    ]);
    expect(await api.cases(plan)).toEqual([]);
    expect(faultsOf(await api.upsert('nonsense', [person('a')]))).toEqual(['NOT_FOUND actionPlanId']);
  });

  test('never reopens a case, and makes one case of the same reference sent twice at once', async () => {
    const plan = await api.plan();
    await Promise.all([1, 2, 3].map(() => api.upsert(plan, [person('a')])));
    const [{ id }, ...others] = await api.cases(plan);
    await api.on('caseComplete', id);
    expect(await api.upsert(plan, [person('a')])).toMatchObject({ created: 0, ended: 1 });
    expect([(await api.case(id)).status, others]).toEqual(['COMPLETED', []]);
  });
});

describe('importing a file', () => {
  const upload = async (plan, csv, dryRun = false) =>
    (
      await docket.mutate(
        `mutation ($plan: ID!, $csv: String!, $dryRun: Boolean!) { casesImport(actionPlanId: $plan, csv: $csv, dryRun: $dryRun) {
           caseImport { rows created updated refused fields attributes warnings problems { row column message } } ${ERRORS} } }`,
        { plan, csv, dryRun },
      )
    ).caseImport;

  test.each([
    [
      'a clean file',
      'reference,companyNumber,accessCode,surname,emailAddress,postcode,Region\n007,00012345,0042,Ó Sé,a@example.com,ZZ1 1ZZ,01\n',
    ],
    [
      'a spreadsheet with a title, semicolons and empty rows',
      '\uFEFFCases for March;;;;;;\r\n\r\nREFERENCE;Company number;access_code;contact.surname;E-mail address;Post code;Region\r\n;;;;;;\r\n007;12345; 0042 ;"Ó Sé";a@example.com;ZZ1 1ZZ;01',
    ],
  ])('%s keeps its leading zeros', async (_, csv) => {
    const plan = await api.plan();
    expect(await upload(plan, csv)).toMatchObject({ rows: 1, created: 1, attributes: ['Region'], problems: [] });
    expect(await api.cases(plan, DETAILS)).toEqual([
      {
        reference: '007',
        companyNumber: '00012345',
        accessCode: '0042',
        contact: { surname: 'Ó Sé', emailAddress: 'a@example.com' },
        address: { postcode: 'ZZ1 1ZZ' },
        attributes: { Region: '01' },
      },
    ]);
  });

  const FLAWED =
    'Reference,Email address\n1,a@example.com\n2,not an address\n\n1,b@example.com\n4.99E+10,\n,c@example.com\n5,x,y\n6,\nTotal,\n';

  test('names each bad row and column, and keeps the good rows unless it is a dry run', async () => {
    const plan = await api.plan();
    const dry = await upload(plan, FLAWED, true);
    expect(dry).toMatchObject({ rows: 8, created: 2, refused: 6 });
    expect(dry.problems.map(({ row, column }) => [row, column])).toEqual([
      [3, 'Email address'],
      [5, 'Reference'],
      [6, 'Reference'],
      [7, 'Reference'],
      [8, null],
      [10, 'Reference'],
    ]);
    expect(await api.cases(plan)).toEqual([]);
    expect(await upload(plan, FLAWED)).toEqual(dry);
    expect(await api.cases(plan, 'reference')).toEqual([{ reference: '1' }, { reference: '6' }]);
  });

  test('a file whose zeros a spreadsheet has dropped makes no second case, and spoils no access code', async () => {
    const plan = await api.plan();
    await upload(plan, 'Reference,Access code\n00101,a\n102,0042\n007,b\n');
    await api.on('caseComplete', (await api.cases(plan))[0].id);
    const again = await upload(plan, 'Reference,Access code\n101,a\n102,42\n7,c\n007,b\n103,42\n');
    expect(again).toMatchObject({ created: 2, updated: 0, refused: 2 });
    expect(again.problems).toEqual([
      { row: 2, column: 'Reference', message: expect.stringContaining('zeros in front') },
      { row: 3, column: 'Access code', message: expect.stringContaining('zeros in front') },
    ]);
  });

  test('warns of an attribute that was probably meant as a field', async () => {
    const { warnings } = await upload(
      await api.plan(),
      'Reference,Company No.,Town,Town name,Region\n1,2,a,b,c\n',
      true,
    );
    expect(warnings).toEqual([expect.stringMatching(/^"Company No\." .* "companyNumber"$/)]);
  });

  test.each([
    ['name,town\na,b\n', 'reference'],
    ['reference,surname,contact surname\n1,a,b\n', 'mean the same'],
  ])('%j is refused whole', async (csv, message) => {
    const { created, problems } = await upload(await api.plan(), csv);
    expect([created, problems]).toEqual([0, [{ row: null, column: null, message: expect.stringContaining(message) }]]);
  });

  test('the command streams it in, in order, and its exit code says whether every row was taken', async () => {
    const plan = await api.plan([], { name: 'From the command line' });
    const path = join(await temporaryFolder('cases'), 'cases.csv');
    writeFileSync(path, `reference\n${Array.from({ length: 4500 }, (_, index) => 9999 - index).join('\n')}\n9999\n`);
    const [dry, unknown] = await Promise.all([
      docket.cli(['import', 'cases', path, '--plan', 'From the command line', '--dry-run']),
      docket.cli(['import', 'cases', path, '--plan', 'Unknown']),
    ]);
    expect(dry.stdout).toContain('Dry run, so nothing was changed: 4500 created');
    expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no plan called "Unknown"') });

    const { code, stdout, stderr } = await docket.cli(['import', 'cases', path, '--plan', 'From the command line']);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining('4500 created, 0 updated, 0 unchanged, 0 already ended, 1 refused'),
    ]);
    expect(stderr).toContain('Row 4502, column "reference": Row 2 has the same reference');
    const PAGE =
      'query ($plan: ID, $after: String) { cases(actionPlanId: $plan, first: 2, after: $after) { totalCount nodes { reference } pageInfo { endCursor } } }';
    const first = await api.call(PAGE, { plan });
    const second = await api.call(PAGE, { plan, after: first.pageInfo.endCursor });
    expect([first.totalCount, ...[...first.nodes, ...second.nodes].map(({ reference }) => reference)]).toEqual([
      4500,
      '9999',
      '9998',
      '9997',
      '9996',
    ]);
  });
});

describe('actions made by hand', () => {
  test('one key makes one action, and an ended case gets none', async () => {
    const [{ id }] = await api.cases(await api.plan([person('a')]));
    const { action } = await api.tryAction(id, { actionType: 'BSNL' }, 'key');
    expect(action).toMatchObject({ priority: 3, manuallyCreated: true });
    expect((await api.tryAction(id, { actionType: 'BSNL' }, 'key')).action.id).toBe(action.id);
    expect(faultsOf(await api.tryAction(id, { actionType: 'BSRL' }, 'key'))).toEqual([
      'IDEMPOTENCY_KEY_REUSED idempotencyKey',
    ]);
    await api.on('caseClose', id);
    expect(faultsOf(await api.tryAction(id, { actionType: 'BSNL' }))).toEqual(['WRONG_STATE caseId']);
    expect(faultsOf(await api.on('caseComplete', id))).toEqual(['WRONG_STATE id']);
  });

  test('a cancel passes over aborted actions, and a rerun is all or nothing', async () => {
    const plan = await api.plan([person('a')]);
    const [{ id }] = await api.cases(plan);
    await api.on('actionPlanPause', plan);
    const first = await api.act(id, 'BSNOT');
    expect((await api.cancel(id)).actions).toEqual([{ id: first, state: 'ABORTED' }]);
    const second = await api.act(id, 'BSNL');
    expect((await api.cancel(id)).actions).toEqual([{ id: second, state: 'ABORTED' }]);

    const waiting = await api.act(id, 'BSNL');
    const rerun = (ids) => api.call(`mutation ($ids: [ID!]!) { actionsRerun(ids: $ids) { ${ERRORS} } }`, { ids });
    expect(faultsOf(await rerun([first, waiting, 'unknown']))).toEqual(['WRONG_STATE ids.1', 'NOT_FOUND ids.2']);
    expect((await api.action(first)).state).toBe('ABORTED');
    await rerun([first]);
    await api.on('actionPlanResume', plan);
    await api.inState(first, 'COMPLETED');

    await api.on('caseComplete', id);
    expect(faultsOf(await rerun([second]))).toEqual(['WRONG_STATE ids.0']);
  });

  test('priority and situation can be changed, and a refusal is stored as DECLINED', async () => {
    await api.saveType('ASKS', { handler: 'PRINTER', responseRequired: true });
    const [{ id: caseId }] = await api.cases(await api.plan([person('a')]));
    const { id } = await api.inState(await api.act(caseId, 'ASKS'), 'PENDING');
    await docket.mutate(
      `mutation ($id: ID!) { actionUpdate(id: $id, input: { priority: 1, situation: "Chased" }) { ${ERRORS} } }`,
      { id },
    );
    expect(await api.action(id)).toMatchObject({ priority: 1, situation: 'Chased' });

    expect(faultsOf(await api.feedback(id, 'REQUEST_FAILED'))).toEqual(['WRONG_STATE input.outcome']);
    expect((await api.feedback(id, 'REQUEST_DECLINED', 'No such address')).action).toMatchObject({
      state: 'DECLINED',
      situation: 'No such address',
    });
    expect(faultsOf(await api.feedback(id, 'REQUEST_ACCEPTED'))).toEqual(['WRONG_STATE input.outcome']);
    const { totalCount, nodes } = await api.call(
      '{ actions(actionType: "ASKS", state: DECLINED) { totalCount nodes { id } } }',
    );
    expect([totalCount, nodes]).toEqual([1, [{ id }]]);
  });

  test('a visit is held, not sent, while there is no broker', async () => {
    const [{ id }] = await api.cases(await api.plan([person('a')]));
    const action = await api.actionWhen(await api.act(id, 'SOCIALICF'), ({ problem }) => problem);
    expect(action).toMatchObject({
      state: 'SUBMITTED',
      problem: 'HELD',
      problemMessage: expect.stringContaining('AMQP_URL'),
    });
    expect(await api.concerns()).toContain('HELD_ACTIONS');
  });
});

describe('personal data', () => {
  test('needs its own permission', async () => {
    const [{ id }] = await api.cases(await api.plan([person('a')]));
    const viewer = await docket.withKey(['PLANS_READ']);
    const personal = ['accessCode', 'recordKey', 'attributes', 'contact { surname }', 'address { postcode }'];
    const { data, errors } = await viewer.request(
      `query ($id: ID!) { case(id: $id) { reference ${personal.join(' ')} } }`,
      { id },
    );
    expect(Object.values(data.case)).toEqual(['a', ...personal.map(() => null)]);
    expect(errors.map(({ extensions }) => extensions.code)).toEqual(personal.map(() => 'FORBIDDEN'));
  });

  test("includes a handler's words", async () => {
    await api.saveType('CALLS', { handler: 'PRINTER', responseRequired: true });
    const [{ id: caseId }] = await api.cases(await api.plan([person('a')]));
    const { id } = await api.inState(await api.act(caseId, 'CALLS'), 'PENDING');
    await api.feedback(id, 'REQUEST_DECLINED', 'Ada is in hospital');
    const query = `{ action(id: "${id}") { situation history { situation } case { timeline { summary } } } }`;
    const viewer = await docket.withKey(['PLANS_READ']);
    expect(JSON.stringify(await docket.query(query))).toContain('hospital');
    const answer = await viewer.request(query);
    expect(answer.data.action).toMatchObject({ situation: null, history: [{ situation: null }] });
    expect(JSON.stringify(answer)).not.toContain('hospital');
  });

  test('is erased by e-mail address, which closes the case and withdraws its letter', async () => {
    const plan = await api.plan([person('Erased'), person('kept')]);
    await api.fire(plan);
    await docket.mutate(`mutation { personalDataErase(email: "erased@example.com") { ${ERRORS} } }`);
    expect(await api.cases(plan, 'endReason accessCode contact { surname } actions { state }')).toEqual([
      { endReason: 'ERASED', accessCode: null, contact: null, actions: [{ state: 'CANCELLED' }] },
      { endReason: null, accessCode: 'codekept', contact: { surname: 'Example' }, actions: [{ state: 'COMPLETED' }] },
    ]);
  });

  test("does not come back in a handler's late words", async () => {
    const [{ id: caseId }] = await api.cases(await api.plan([person('late')]));
    const { id } = await api.inState(await api.act(caseId, 'BSNL'), 'COMPLETED');
    await docket.sql(`update docket.actions set route = 'AMQP', state = 'CANCEL_PENDING' where id = $1`, [id]);
    await docket.mutate(`mutation { personalDataErase(email: "late@example.com") { ${ERRORS} } }`);
    await api.feedback(id, 'CANCELLATION_COMPLETED', 'Ada has moved');
    expect(await api.action(id, 'state situation history { situation }')).toEqual({
      state: 'CANCELLED',
      situation: '',
      history: [{ situation: '' }],
    });
  });

  test('is deleted 90 days after a case ends, and a re-import does not bring it back', async () => {
    const cases = ['old', 'recent', 'open'].map((reference) => person(reference, { attributes: { born: '1990' } }));
    const plan = await api.plan(cases);
    const [old, recent] = await api.cases(plan);
    for (const [{ id }, days] of [
      [old, 91],
      [recent, 89],
    ]) {
      await api.on('caseComplete', id);
      await docket.sql('update docket.cases set ended_at = now() - make_interval(days => $2) where id = $1', [
        id,
        days,
      ]);
    }
    await docket.runJob('plans-purge');
    await eventually(async () => expect((await api.case(old.id, 'purgedAt')).purgedAt).not.toBeNull());
    await api.upsert(plan, cases);
    expect(await api.cases(plan, 'accessCode attributes')).toEqual([
      { accessCode: null, attributes: {} },
      { accessCode: 'coderecent', attributes: { born: '1990' } },
      { accessCode: 'codeopen', attributes: { born: '1990' } },
    ]);

    const { responses } = await api.readPlan(plan, 'responses { completedSoFar responseRate }');
    expect(responses).toEqual([1, 2].map((count) => ({ completedSoFar: count, responseRate: count / 3 })));
  });
});

test('search finds a case by reference or company, and an action by id', async () => {
  const [{ id }] = await api.cases(await api.plan([{ reference: 'FIND-1', companyNumber: '777' }]));
  const action = await api.act(id, 'BSNL');
  const search = (text) => api.call('query ($text: String!) { search(text: $text) { kind id } }', { text });
  expect(await search('FIND-1')).toContainEqual({ kind: 'Case', id });
  expect(await search('00000777')).toContainEqual({ kind: 'Case', id });
  expect(await search(action)).toContainEqual({ kind: 'Action', id: action });
});

test('after a restore, due rules and waiting actions wait for a person', async () => {
  const plan = await api.plan([person('a')]);
  expect((await docket.cli(['hold'])).code).toBe(0);
  const action = await api.act((await api.cases(plan))[0].id, 'BSNL');
  await api.rule(plan);
  await docket.mutate(`mutation { restoreHoldRelease { ${ERRORS} } }`);
  expect(await api.readPlan(plan, 'rules { status }')).toEqual({ rules: [{ status: 'MISSED' }] });
  expect(await api.action(action)).toMatchObject({ state: 'SUBMITTED', problem: 'HELD' });
  await api.retry([action]);
  await api.inState(action, 'COMPLETED');
});
