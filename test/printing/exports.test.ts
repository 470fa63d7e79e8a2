import { hash } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { createSftpAccount } from '../support/servers.js';
import { beforeScope, gateAt } from './gate.js';
import { cancel, request, sample } from './samples.js';
import { collect, printingApi } from './support.js';

const ZONE = 'Pacific/Kiritimati';
let docket, api, printer;

beforeAll(async () => {
  printer = await createSftpAccount();
  docket = await startDocket({ ...printer.env, TIME_ZONE: ZONE });
  api = printingApi(docket);
});
afterAll(() => docket.stop());
beforeEach(async () => {
  await bulk('Cancel', 'status: HELD');
  collect(printer);
});

const bulk = (verb, selection) =>
  api.call(`mutation { printRequests${verb}(${selection}) { count userErrors { code } } }`);
const printed = () => Object.values(collect(printer));
const correct = (actionId, changes) =>
  api.call(
    `mutation ($actionId: ID!, $changes: [PrintRequestFieldInput!]!) {
       printRequestCorrect(actionId: $actionId, changes: $changes) { printRequest { status holdReason } userErrors { code } } }`,
    { actionId, changes },
  );

describe('an export', () => {
  test('delivers a file, which can be watched, checked and downloaded', async () => {
    const letters = [request(), request({ actionType: 'BSNL' })];
    const text = letters.map(({ line }) => line).join('');
    const job = await api.print(letters);
    const [file] = job.files;

    expect(job).toMatchObject({ status: 'SUCCEEDED', rowsDone: 2, rowsTotal: 2 });
    expect(file).toMatchObject({
      status: 'SUCCEEDED',
      rowCount: 2,
      sha256: hash('sha256', text),
      attempts: [{ error: null }],
    });
    expect(collect(printer)).toEqual({ [file.name]: text });
    expect(await (await docket.fetch(file.downloadUrl)).text()).toBe(text);
    expect(await api.run()).toBeNull();
  });

  test('streams progress, keeps arrival order over many batches and names files in the set zone', async () => {
    const letters = Array.from({ length: 6000 }, (_, index) =>
      request({ surveyRef: `many${index % 2}`, sampleUnitRef: `é${index}` }),
    );
    await api.submit(letters);
    const changes = await docket.subscribe(
      'subscription { exportJobChanged { exportJob { status rowsDone rowsTotal } } }',
    );
    // Changes coalesce, so the second batch waits until the first has been seen.
    const gate = await gateAt(docket, 'update', 'export_jobs', 'old.rows_done > 0');
    await api.run();
    const partWay = await changes.until(({ exportJob }) => exportJob.rowsDone > 0);
    await gate.open();
    await changes.until(({ exportJob }) => exportJob.status === 'SUCCEEDED');

    expect(partWay.exportJob).toMatchObject({ status: 'RENDERING', rowsTotal: 6000 });
    expect(partWay.exportJob.rowsDone).toBeLessThan(6000);
    const files = collect(printer);
    const linesOf = (parity) =>
      letters
        .filter((_, index) => index % 2 === parity)
        .map(({ line }) => line)
        .join('');
    expect(Object.values(files)).toEqual([linesOf(0), linesOf(1)]);
    const stamp = /^BSNOT_many0_202603_(\d{8}_\d{4})\.csv$/.exec(Object.keys(files)[0])[1];
    expect(Math.abs(DateTime.fromFormat(stamp, 'ddMMyyyy_HHmm', { zone: ZONE }).diffNow().as('minutes'))).toBeLessThan(
      5,
    );
  });

  test('loses nothing when letters are too large for one batch', async () => {
    const letters = Array.from({ length: 90 }, () => request({ surveyName: 'x'.repeat(200_000) }));
    for (const part of [0, 30, 60]) await api.submit(letters.slice(part, part + 30));
    await api.print();
    expect(printed()).toEqual([letters.map(({ line }) => line).join('')]);
  });

  test('gives a clashing group the next minute, and allows long names', async () => {
    const surveyRef = 's'.repeat(60);
    const names = [];
    for (let run = 0; run < 3; run++) names.push((await api.print(request({ surveyRef }))).files[0].name);
    expect(Object.keys(collect(printer)).sort()).toEqual(names.sort());
    expect(new Set(names).size).toBe(3);
  });

  test('is started by its schedule', async () => {
    const letter = request();
    await api.submit(letter);
    await docket.runJob('printing-export');
    await eventually(() => expect(printed()).toEqual([letter.line]));
  });

  test('that is asked for just as another begins still takes the newest letter', async () => {
    const [early, late] = [request(), request()];
    const gate = await beforeScope(docket);
    await api.submit(early);
    const first = await api.run();
    await gate.reached();
    await api.submit(late);
    let answered = false;
    const asking = api.run().finally(() => (answered = true));
    const blocked = `select from pg_stat_activity where datname = current_database() and wait_event = 'transactionid'`;
    await eventually(async () => expect(answered || (await docket.sql(blocked)).length > 0).toBe(true));
    await gate.open();

    for (const { id } of [first, await asking]) await api.jobEnd(id);
    expect(printed().sort()).toEqual([early.line, late.line].sort());
  });

  test('that was missed is a concern', async () => {
    const { actionId, xml } = request();
    const overdue = async () =>
      (await api.call('{ concerns { kind count } }')).filter(({ kind }) => kind === 'OVERDUE_LETTERS');
    await api.submit(xml);
    expect(await overdue()).toEqual([]);
    await docket.sql(`update docket.print_states set changed_at = now() - interval '9 years' where status = 'WAITING'`);
    expect(await overdue()).toEqual([{ kind: 'OVERDUE_LETTERS', count: 1 }]);
    await api.submit(cancel(actionId));
  });

  test('and a cancel never both get a letter', async () => {
    const letters = Array.from({ length: 300 }, () => request());
    await api.submit(letters);
    const cancels = Array.from({ length: 10 }, (_, part) =>
      letters.slice(part * 29, part * 29 + 29).map(({ actionId }) => cancel(actionId)),
    );
    const { id } = await api.run();
    await Promise.all([
      api.jobEnd(id),
      (async () => {
        for (const batch of cancels) await api.submit(batch);
      })(),
    ]);

    const rows = await docket.sql(
      'select action_id, status from docket.print_letters where action_id = any($1) order by id',
      [letters.map(({ actionId }) => actionId)],
    );
    expect(rows.filter(({ status }) => !['EXPORTED', 'CANCELLED'].includes(status))).toEqual([]);
    expect(printed()).toEqual([
      letters
        .filter((_, index) => rows[index].status === 'EXPORTED')
        .map(({ line }) => line)
        .join(''),
    ]);
  });
});

describe('submitting', () => {
  test('keeps the good instructions and the first copy of a repeat', async () => {
    const first = request();
    const answer = await api.submit(first, '<oops', request({ actionId: first.actionId, sampleUnitRef: 'second' }));
    expect(answer).toMatchObject({ accepted: 2, userErrors: [{ code: 'INVALID', field: ['xml', '1'] }] });
    await api.print(first);
    expect(printed()).toEqual([first.line]);
  });

  test('stores long values', async () => {
    const letter = request({ sampleUnitRef: Array.from({ length: 100 }, (_, n) => hash('sha256', `${n}`)).join('') });
    await api.print(letter);
    expect(printed()).toEqual([letter.line]);
  });

  test.each([
    [{ iac: undefined }, 'iac is required'],
    [{ caseId: undefined }, 'caseId is required'],
    [{ exerciseRef: ' ' }, 'exerciseRef is required'],
    [{ sampleUnitRef: '' }, 'sampleUnitRef is required'],
    [{ surveyRef: '../139' }, 'surveyRef goes into a file name'],
    [{ exerciseRef: '2026/03' }, 'exerciseRef goes into a file name'],
  ])('refuses %p at once', async (fields, reason) => {
    expect(await api.submit(request(fields))).toMatchObject({
      accepted: 0,
      userErrors: [{ message: expect.stringContaining(reason) }],
    });
  });
});

describe('a letter that cannot print', () => {
  test('is held with its reason while the rest go, and prints once corrected', async () => {
    const [good, colon, lineBreak] = [request(), sample('11'), sample('12')];
    expect(await api.print(good, colon, lineBreak)).toMatchObject({ status: 'SUCCEEDED', rowsDone: 3, rowsHeld: 2 });
    expect(printed()).toEqual([good.line]);
    expect(
      await api.call('{ printRequests(status: HELD, first: 50) { totalCount nodes { actionId holdReason } } }'),
    ).toEqual({
      totalCount: 2,
      nodes: [
        { actionId: lineBreak.actionId, holdReason: 'contact.surname contains a line break' },
        { actionId: colon.actionId, holdReason: 'address.line1 contains the separator ":"' },
      ],
    });
    expect(await api.call('{ concerns { kind summary } }')).toContainEqual({
      kind: 'HELD_LETTERS',
      summary: '2 letters are held',
    });

    const stillBad = await correct(colon.actionId, [
      { name: 'address.line1', value: 'Unit 4' },
      { name: 'iac', value: 'a:b' },
    ]);
    expect(stillBad.printRequest).toEqual({ status: 'HELD', holdReason: 'iac contains the separator ":"' });
    expect((await correct(colon.actionId, [{ name: '__proto__.x', value: '' }])).userErrors).toEqual([
      { code: 'INVALID' },
    ]);
    expect((await correct(colon.actionId, [{ name: 'iac', value: null }])).printRequest.status).toBe('WAITING');
    await api.print();
    expect(printed()).toEqual(['Unit 4::ZZ1 8BD:Harrowmere::E:null:LMS0000111:20/04\n']);
    expect((await correct(colon.actionId, [])).userErrors).toEqual([{ code: 'WRONG_STATE' }]);
  });

  test('for want of a mapping makes no file, and goes once it is mapped', async () => {
    const letter = request({ actionType: 'NEWTYPE' });
    expect(await api.print(letter)).toMatchObject({ status: 'SUCCEEDED', files: [] });
    expect(await api.letter(letter.actionId)).toMatchObject({
      status: 'HELD',
      holdReason: expect.stringContaining('NEWTYPE'),
    });
    await api.map('NEWTYPE', 'initialPrint');
    await api.print();
    expect(printed()).toEqual([letter.line]);
  });

  test('because it was erased is held, and cannot be corrected', async () => {
    const { actionId, xml } = request();
    await api.submit(xml);
    await docket.sql('update docket.print_requests set data = null where action_id = $1', [actionId]);
    await api.print();
    expect(await api.letter(actionId)).toMatchObject({ status: 'HELD', holdReason: 'It has been erased' });
    const { userErrors } = await api.call(
      `mutation { printRequestCorrect(actionId: "${actionId}", changes: [{ name: "contact.surname", value: "A" }]) {
         userErrors { code } } }`,
    );
    expect(userErrors).toEqual([{ code: 'WRONG_STATE' }]);
    await api.submit(cancel(actionId));
  });

  test('can be released or cancelled in bulk, up to a limit', async () => {
    const letters = Array.from({ length: 4 }, () => request({ region: ':' }));
    await api.print(letters, request({ iac: '1\n2' }));
    const [commonest] = await api.call('{ holdReasons { reason count } }');
    expect(commonest.count).toBe(4);
    const withReason = (filter) =>
      api.call(`{ printRequests(holdReason: ${JSON.stringify(commonest.reason)} ${filter}) { totalCount } }`);
    expect(await Promise.all(['', 'status: HELD', 'status: EXPORTED'].map(withReason))).toEqual(
      [4, 4, 0].map((totalCount) => ({ totalCount })),
    );

    expect((await bulk('Cancel', 'limit: 5')).userErrors).toEqual([{ code: 'REQUIRED' }]);
    expect((await bulk('Cancel', 'status: HELD, limit: 10001')).userErrors).toEqual([{ code: 'TOO_LARGE' }]);
    expect((await bulk('Cancel', 'actionIds: []')).count).toBe(0);
    expect((await bulk('Cancel', `holdReason: ${JSON.stringify(commonest.reason)}, limit: 2`)).count).toBe(2);
    expect((await bulk('Release', `actionIds: ["${letters[0].actionId}", "${letters[3].actionId}"]`)).count).toBe(1);
    const statuses = await Promise.all(letters.map(async ({ actionId }) => (await api.letter(actionId)).status));
    expect(statuses).toEqual(['CANCELLED', 'CANCELLED', 'HELD', 'WAITING']);
    expect(await api.print()).toMatchObject({ rowsHeld: 1, files: [] });
  });
});

describe('templates', () => {
  test('are checked, versioned, used by the next export and restorable', async () => {
    const bad = await api.saveTemplate('quoted', { content: '{{ iac }}{{ range.constructor("x")() }}' });
    expect(bad.userErrors).toEqual([
      { code: 'INVALID', field: ['input', 'content'], message: expect.stringMatching(/line 1, column \d+/) },
    ]);

    await api.saveTemplate('quoted', { content: '{{ iac | csv }},{{ region | csv }}\r\n', header: 'code,region' });
    await api.map('QUOTED', 'quoted');
    const print = async () => (await api.print(request({ actionType: 'QUOTED', region: 'a,"b"' }))) && printed();
    expect(await print()).toEqual(['code,region\n"code","a,""b"""\n']);

    expect((await api.saveTemplate('quoted', { content: '{{ iac | upper }}' }, 1)).template.version).toBe(2);
    expect((await api.saveTemplate('quoted', { content: '{{ iac }}' }, 1)).userErrors).toMatchObject([
      { code: 'STALE_VERSION' },
    ]);
    expect(await print()).toEqual(['CODE\n']);

    await api.call('mutation { templateRestore(name: "quoted", version: 1) { template { version } } }');
    expect((await api.call('{ templateVersions(name: "quoted") { nodes { version separator } } }')).nodes).toEqual([
      { version: 3, separator: ',' },
      { version: 2, separator: ':' },
      { version: 1, separator: ',' },
    ]);
  });

  test('have a preview that places faults', async () => {
    const preview = (content) =>
      api.call(
        'query ($content: String!) { templatePreview(input: { content: $content }) { text problems { line column } } }',
        { content },
      );
    expect(await preview('{{ contact.surname }}:{{ attributes.size }}')).toEqual({
      text: 'Sample:example\n',
      problems: [],
    });
    expect(await preview('ab{{ nope }}')).toEqual({ text: null, problems: [{ line: 1, column: 6 }] });
  });

  test('cannot be mapped to a prefix that has another layout, or to an unsafe one', async () => {
    expect((await api.map('OTHER', 'socialReminder', 'bsnot')).userErrors).toMatchObject([{ code: 'TAKEN' }]);
    expect((await api.map('OTHER', 'missing', '../up')).userErrors).toMatchObject([
      { code: 'INVALID' },
      { code: 'NOT_FOUND' },
    ]);
    expect(await api.call('{ templateMapping(actionType: "OTHER") { template { name } } }')).toBeNull();
    expect(await api.call('{ templateMapping(actionType: "BSRL") { fileNamePrefix template { name } } }')).toEqual({
      fileNamePrefix: 'BSREM',
      template: { name: 'initialPrint' },
    });
  });
});

describe('personal data', () => {
  test('needs its own permission', async () => {
    const { actionId, xml } = request({ contact: { surname: 'Vell' } });
    const [file] = (await api.print(xml)).files;
    const viewer = await docket.withKey(['PRINTING_READ']);
    const fields = `{ printRequest(actionId: "${actionId}") { fields { name value } } }`;
    const preview = `{ templatePreview(actionId: "${actionId}", input: { content: "{{ contact.surname }}" }) { text } }`;

    expect((await api.call(fields)).fields).toContainEqual({ name: 'contact.surname', value: 'Vell' });
    expect((await api.call(preview)).text).toBe('Vell\n');
    for (const query of [fields, preview])
      expect((await viewer.request(query)).errors[0].extensions.code).toBe('FORBIDDEN');
    expect((await viewer.fetch(file.downloadUrl)).status).toBe(403);
    expect((await docket.client().fetch(file.downloadUrl)).status).toBe(401);
  });

  test('is erased by e-mail address, except from stored files', async () => {
    const contact = { emailAddress: ' Erase.Me@example.com ' };
    const [sent, waiting, other] = [request({ contact }), request({ contact }), request()];
    await api.print(sent);
    collect(printer);
    await api.submit(waiting, other);
    const held = async () =>
      (await api.call('{ personalDataHeld(email: "erase.me@EXAMPLE.com") { kind count } }')).filter(
        ({ count }) => count,
      );
    expect(await held()).toEqual([
      { kind: 'Letters', count: 2 },
      { kind: 'Print files', count: 1 },
    ]);

    await docket.mutate('mutation { personalDataErase(email: "erase.me@example.com") { userErrors { message } } }');
    expect(
      await docket.sql(`select from docket.print_requests request where request::text ilike '%erase.me%'`),
    ).toEqual([]);
    expect((await api.letter(waiting.actionId)).status).toBe('CANCELLED');
    await api.print();
    expect(printed()).toEqual([other.line]);
  });

  test('is purged after the set period, and a replay still does not print', async () => {
    const [old, recent, held, cancelled] = [
      request({ surveyRef: 'old' }),
      request({ surveyRef: 'new' }),
      request({ region: ':' }),
      request(),
    ];
    const { files } = await api.print(old, recent, held, cancelled, cancel(cancelled.actionId));
    const age = (file, days) =>
      docket.sql('update docket.export_files set sent_at = now() - make_interval(days => $2) where id = $1', [
        file.id,
        days,
      ]);
    await Promise.all([age(files[0], 91), age(files[1], 89)]);
    await docket.sql(`update docket.print_states set changed_at = now() - interval '91 days'`);
    await docket.runJob('printing-purge');
    await eventually(async () => expect(await api.letter(cancelled.actionId)).toBeNull());

    const kept = await docket.sql(
      'select data is not null as kept from docket.print_requests where action_id = any($1) order by id',
      [[old, recent, held, cancelled].map(({ actionId }) => actionId)],
    );
    expect(kept.map((row) => row.kept)).toEqual([false, true, true, false]);
    expect(await docket.sql('select from docket.export_chunks where file_id = $1', [files[0].id])).toEqual([]);
    expect(await Promise.all(files.map(async (file) => (await docket.fetch(file.downloadUrl)).status))).toEqual([
      404, 200,
    ]);
    expect((await api.submit(old, cancelled)).accepted).toBe(2);
    expect(await api.run()).toBeNull();
  });
});

test('each file has one row-count record, which can be marked as reported', async () => {
  const [file] = (await api.print(request(), request())).files;
  const unreported = async () =>
    (await api.call('{ exportFiles(reported: false, first: 100) { nodes { id rowCount } } }')).nodes;
  expect((await unreported()).filter(({ id }) => id === file.id)).toEqual([{ id: file.id, rowCount: 2 }]);
  await api.call(`mutation { exportFileMarkReported(id: "${file.id}") { userErrors { code } } }`);
  expect((await unreported()).map(({ id }) => id)).not.toContain(file.id);
});

test('letters can be counted, filtered and searched for', async () => {
  const letter = request({ sampleUnitRef: ' REF77 ', surveyRef: 'findme' });
  const [file] = (await api.print(letter)).files;
  const count = async (filter) => (await api.call(`{ printRequests(first: 1 ${filter}) { totalCount } }`)).totalCount;
  const [{ all, exported }] = await docket.sql(
    'select count(*)::int as all, count(file_id)::int as exported from docket.print_states',
  );
  expect(
    await Promise.all(['', 'status: EXPORTED', `exportFileId: "${file.id}"`, 'reference: "REF77"'].map(count)),
  ).toEqual([all, exported, 1, 1]);

  const search = (text) => api.call('query ($text: String!) { search(text: $text) { kind id } }', { text });
  expect(await search('REF77')).toEqual([{ kind: 'PrintRequest', id: letter.actionId }]);
  expect(await search(letter.actionId)).toEqual([{ kind: 'PrintRequest', id: letter.actionId }]);
  expect(await search('FINDME')).toEqual([{ kind: 'ExportFile', id: file.id }]);
  const { backlogs, throughput } = await docket.query(
    '{ backlogs { name count } throughput { name hours { count } } }',
  );
  expect(backlogs).toContainEqual({ name: 'Letters to export', count: 0 });
  expect(throughput.find(({ name }) => name === 'Letters sent').hours.length).toBeGreaterThan(0);
});
