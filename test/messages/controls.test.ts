import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { startCompaniesHouseStandIn } from '../../src/local/stand-ins/companies-house/index.js';
import { file, signIn } from '../reports/support.js';
import { eventually } from '../support/eventually.js';
import { gate, openPostRoom, TEMPLATE, WATCH } from './post-room.js';

let house;
let room;
let docket;
beforeAll(async () => {
  house = await startCompaniesHouseStandIn();
  room = await openPostRoom({ ...house.env, ...house.signInEnv, CRYPTO_SECRET: randomUUID() });
  ({ docket } = room);
});
afterEach(() => room.reset());
afterAll(() => Promise.all([room?.close(), house.close()]));

const RETRY = `mutation ($id: ID!, $input: MessageCorrectionInput) {
  messageRetry(id: $id, input: $input) { userErrors { code field } } }`;
const CANCEL = 'mutation ($id: ID!) { messageCancel(id: $id) { message { status } userErrors { code } } }';
const PAUSE = `mutation ($templateId: ID) {
  messageSendingPause(templateId: $templateId) { messageSending { pauses { id } } userErrors { code } } }`;
const RESUME = 'mutation ($id: ID) { messageSendingResume(pauseId: $id) { userErrors { code } } }';

const retry = async (id, input = undefined) => (await docket.query(RETRY, { id, input })).messageRetry.userErrors;
const codeOf = ({ errors }) => errors?.[0].extensions.code;
const failure = async (changes = {}) =>
  (await room.until(await room.enqueue({ recipient: 'nobody', ...changes }), 'FAILED')).id;
const contentOf = async (id) =>
  (await docket.query(`{ message(id: "${id}") { content { recipient } } }`)).message.content;
const concernCount = async (wanted) =>
  (await docket.query('{ concerns { kind count } }')).concerns.find(({ kind }) => kind === wanted)?.count ?? 0;

describe('retrying', () => {
  test('a failed message is sent to its corrected address, which stays out of the audit log', async () => {
    const id = await failure();
    expect(await retry(id, { recipient: 'somebody@example.com' })).toEqual([]);
    expect((await room.until(id, 'SENT')).attempts).toHaveLength(2);
    expect(room.copiesOf(id)).toMatchObject([{ to: 'somebody@example.com' }]);
    const { auditLog } = await docket.query('{ auditLog(action: "messageRetry", first: 1) { nodes { subject } } }');
    expect(auditLog.nodes).toEqual([{ subject: `id: ${id}` }]);
  });

  test('a held message needs what it lacks, and new values are treated as users’ text', async () => {
    const id = await room.enqueue({ recipient: null, templateId: null });
    expect(await retry(id)).toEqual([
      { code: 'REQUIRED', field: ['input', 'recipient'] },
      { code: 'REQUIRED', field: ['input', 'templateId'] },
    ]);
    expect(await retry(id, { recipient: 'a', templateId: 'b', personalisation: { c: 1 } })).toHaveLength(3);
    await retry(id, { recipient: 'ada@example.com', templateId: TEMPLATE, personalisation: { town: 'Leeds' } });
    await room.until(id, 'SENT');
    expect(room.copiesOf(id)).toMatchObject([{ personalisation: { name: 'Ada', town: 'Leeds' }, sanitised: ['town'] }]);
  });

  test('a message that is sent, cancelled or unknown is refused', async () => {
    const { id: sent } = await room.until(await room.enqueue(), 'SENT');
    const cancelled = await room.enqueue({ holdReason: 'For now' });
    expect((await docket.mutate(CANCEL, { id: cancelled })).message.status).toBe('CANCELLED');
    for (const id of [sent, cancelled]) expect(await retry(id)).toMatchObject([{ code: 'WRONG_STATE' }]);
    for (const id of [randomUUID(), 'nonsense']) expect(await retry(id)).toMatchObject([{ code: 'NOT_FOUND' }]);
    await expect(docket.mutate(CANCEL, { id: sent })).rejects.toThrow('WRONG_STATE');
  });

  test('retrying all that failed leaves out those withdrawn since', async () => {
    const source = { type: 'ACTION', id: randomUUID() };
    const [wanted, withdrawn] = [await failure(), await failure({ source })];
    await room.transaction((tx) => room.outbox.withdraw(tx, 'ACTION', [source.id], 'Answered'));
    expect(await docket.mutate('mutation { messagesRetry(status: FAILED) { count } }')).toEqual({ count: 1 });
    await room.attempted(wanted, 2);
    expect((await room.read(withdrawn)).attempts).toHaveLength(1);
    await expect(docket.mutate('mutation { messagesRetry { userErrors { code } } }')).rejects.toThrow('REQUIRED');
  });

  test('cancelling a failed message takes it off the overview', async () => {
    const id = await failure();
    const before = await concernCount('FAILED_MESSAGES');
    expect((await docket.mutate(CANCEL, { id })).message.status).toBe('FAILED');
    expect(await concernCount('FAILED_MESSAGES')).toBe(before - 1);
  });
});

describe('pausing', () => {
  test('one template waits while the others go, and subscribers are told', async () => {
    const watch = await docket.subscribe(
      'subscription { messageSendingChanged { messageSending { pauses { cause } } } }',
    );
    expect((await watch.next()).messageSending.pauses).toEqual([]);
    const { messageSending } = await docket.mutate(PAUSE, { templateId: TEMPLATE.toUpperCase() });
    const told = await watch.until((change) => change.messageSending.pauses.length > 0);
    expect(told.messageSending.pauses).toEqual([{ cause: 'ADMIN' }]);

    const waiting = await room.enqueue();
    await room.until(await room.enqueue({ templateId: randomUUID() }), 'SENT');
    expect(await room.read(waiting)).toMatchObject({ status: 'PENDING', attempts: [] });

    await expect(docket.mutate(RESUME, { id: '' })).rejects.toThrow('NOT_FOUND');
    await docket.mutate(RESUME, messageSending.pauses[0]);
    await room.until(waiting, 'SENT');
    await expect(docket.mutate(RESUME, messageSending.pauses[0])).rejects.toThrow('NOT_FOUND');
    await expect(docket.mutate(PAUSE, { templateId: '' })).rejects.toThrow('INVALID');
  });

  test('the schedule stops a run that is under way', async () => {
    const schedule = (verb) =>
      docket.mutate(`mutation { schedule${verb}(name: "messages-send") { userErrors { code } } }`);
    const reply = gate();
    room.notify.inject(reply);
    const inFlight = await room.enqueue();
    await reply.reached;
    await schedule('Pause');
    await eventually(() => expect(docket.output).toContain('Stopping a job'));
    const next = await room.enqueue();
    reply.open();
    await room.until(inFlight, 'SENT');
    expect(await room.read(next)).toMatchObject({ status: 'PENDING', attempts: [] });

    await schedule('Resume');
    await room.wake();
    await room.until(next, 'SENT');
  });
});

test('cancelling many messages cannot deadlock with a sender that is recording them', async () => {
  await docket.mutate(PAUSE);
  const ids = await room.enqueueMany(30);
  const lock = (tx, locked) => tx.run('select from docket.messages where id = any($1) for no key update', [locked]);
  const [lowest, ...others] = ids.toSorted();
  await docket.sql('update docket.messages set position = default where id = $1', [lowest]);

  const { cancelling } = await room.transaction(async (tx) => {
    await lock(tx, [lowest]);
    const cancelling = docket.mutate('mutation ($ids: [ID!]) { messagesCancel(ids: $ids) { count } }', { ids });
    const waiters = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await eventually(async () => expect(await docket.sql(waiters)).not.toEqual([]));
    await lock(tx, others);
    return { cancelling };
  });
  expect(await cancelling).toEqual({ count: 30 });
});

describe('access', () => {
  test('a viewer sees progress but no personal data, and changes nothing', async () => {
    const id = await failure();
    const viewer = await docket.withKey(['MESSAGES_READ']);
    expect((await viewer.query(`{ message(id: "${id}") { status } }`)).message.status).toBe('FAILED');
    for (const query of [
      `{ message(id: "${id}") { content { recipient } } }`,
      '{ messages(recipient: "nobody") { totalCount } }',
      PAUSE,
      RESUME,
    ]) {
      expect(codeOf(await viewer.request(query))).toBe('FORBIDDEN');
    }
    for (const query of [RETRY, CANCEL]) expect(codeOf(await viewer.request(query, { id }))).toBe('FORBIDDEN');
  });

  test('redirecting a message needs the right to read it', async () => {
    const operator = await docket.withKey(['MESSAGES_OPERATE']);
    const answer = await operator.request(RETRY, { id: await failure(), input: { recipient: 'me@example.com' } });
    expect(codeOf(answer)).toBe('FORBIDDEN');
  });

  test('a filer watches their own confirmation, and not a colleague’s', async () => {
    const filer = await signIn(docket, '09990001');
    const colleague = await signIn(docket, '09990001', { email: 'colleague@example.com' });
    const { id } = (await file(filer, '09990001')).confirmation;
    await room.until(id, 'SENT');
    const seenBy = async (client) => (await (await client.subscribe(WATCH, { id })).next()).message;
    expect(await seenBy(filer)).toMatchObject({ id, status: 'SENT' });
    expect(await seenBy(colleague)).toBeNull();
  });

  test('a filing key watches its own confirmations and no others, and a stranger none', async () => {
    const key = await docket.withKey(['REPORTS_FILE']);
    const all = await key.subscribe(WATCH);
    const { id: other } = await room.until(await room.enqueue({ owner: 'someone else' }), 'SENT');
    const own = await room.enqueue({ owner: key.id });
    expect((await all.next()).message.id).toBe(own);
    expect((await (await key.subscribe(WATCH, { id: other })).next()).message).toBeNull();
    expect(await key.query(`{ message(id: "${other}") { id } }`)).toEqual({ message: null });
    await expect((await docket.client().subscribe(WATCH, { id: own })).next()).rejects.toThrow('UNAUTHENTICATED');
  });
});

describe('lists and counts', () => {
  test('a list is filtered, paged and newest first', async () => {
    const source = { type: 'REPORT', id: '7001' };
    const ids = await room.enqueueMany(3, { source, recipient: 'Listed@example.com', holdReason: 'For now' });
    const list = async (args) =>
      (await docket.query(`{ messages(${args}) { totalCount nodes { id } pageInfo { endCursor } } }`)).messages;
    const first = await list('sourceType: REPORT, sourceId: "7001", first: 2');
    const rest = await list(`recipient: "listed@EXAMPLE.com", status: HELD, after: "${first.pageInfo.endCursor}"`);
    expect([...first.nodes, ...rest.nodes].map(({ id }) => id)).toEqual(ids.toReversed());
    expect([first.totalCount, rest.totalCount]).toEqual([3, 3]);
    await expect(list('sourceId: "\\u0000"')).rejects.toThrow('NUL character');
    expect((await list('recipient: "unknown@example.com"')).totalCount).toBe(0);
    expect((await list('status: HELD, kind: CONFIRMATION')).totalCount).toBe(3);
    expect((await docket.query(`{ search(text: "${ids[0]}") { kind id } }`)).search).toEqual([
      { kind: 'Message', id: ids[0] },
    ]);
  });

  test('the running counts agree with the rows, before and after folding', async () => {
    await docket.mutate(PAUSE);
    await room.enqueueMany(4, { kind: 'BULK' });
    await docket.sql(`delete from docket.messages where status = 'HELD'`);
    const check = async () => {
      const { messageSending, throughput, backlogs } = await docket.query(
        '{ messageSending { counts { kind status count } } throughput { name hours { count } } backlogs { name count } }',
      );
      const counted = await docket.sql(
        'select kind, status, count(*)::int from docket.messages group by 1, 2 order by 1, 2',
      );
      expect(messageSending.counts).toEqual(counted);
      expect(backlogs).toContainEqual({ name: 'Bulk e-mails', count: 4 });
      const { hours } = throughput.find(({ name }) => name === 'E-mails sent');
      expect(hours.reduce((sum, { count }) => sum + count, 0)).toBe(room.notify.emails.length);
    };
    await check();
    await docket.runJob('messages-tally');
    await eventually(async () =>
      expect(await docket.sql('select from docket.message_tallies where not folded')).toEqual([]),
    );
    await check();
  });

  test('the counts of old e-mails stay exact, and take no more room for being spread over many hours', async () => {
    const totals = () =>
      docket.query(
        `{ all: messages { totalCount } reports: messages(sourceType: REPORT, status: SENT) { totalCount } }`,
      );
    const before = await totals();
    await docket.sql(
      `insert into docket.messages (kind, status, source_type, source_id, due_at, sent_at)
       select 'BULK', 'SENT', (array['REPORT', 'ACTION'])[n % 2 + 1], 'old', null, now() - interval '1 hour' * (100 + n)
       from generate_series(1, 50) n`,
    );
    await docket.runJob('messages-tally');
    await eventually(async () =>
      expect(
        await docket.sql(
          `select from docket.message_tallies where sent_hour > '-infinity' and sent_hour < current_date - 3`,
        ),
      ).toEqual([]),
    );
    expect(await totals()).toEqual({
      all: { totalCount: before.all.totalCount + 50 },
      reports: { totalCount: before.reports.totalCount + 25 },
    });
  });

  test('the connection check reports a key that Notify refuses', async () => {
    const state = async () =>
      (await docket.query('{ connections { name state } }')).connections.find(({ name }) => name === 'GOV.UK Notify')
        .state;
    expect(await state()).toBe('UP');
    room.notify.inject({ on: 'look-up', reply: { status: 403, message: 'Invalid token: API key revoked' } });
    expect(await state()).toBe('DOWN');
  });
});

test('contents are purged after their time, but an unsent message is flagged instead', async () => {
  const { id: sent } = await room.until(await room.enqueue(), 'SENT');
  const [failed, recent] = [await failure(), await failure()];
  await docket.mutate(PAUSE);
  const unsent = [await room.enqueue(), await room.enqueue({ holdReason: 'For now' })];
  const age = (ids, days) =>
    docket.sql(
      'update docket.messages set created_at = created_at - $2::interval, sent_at = sent_at - $2, finished_at = finished_at - $2 where id = any($1)',
      [ids, `${days} days`],
    );
  await age([sent, failed, ...unsent], 91);
  await age([recent], 89);

  await docket.runJob('messages-purge');
  await room.until(failed, ({ purgedAt }) => purgedAt);
  for (const id of [sent, failed]) expect(await contentOf(id)).toBeNull();
  for (const id of [recent, ...unsent]) expect(await contentOf(id)).not.toBeNull();
  expect(await retry(failed)).toMatchObject([{ code: 'WRONG_STATE' }]);
  expect(await concernCount('OVERDUE_MESSAGES')).toBe(1);
});

test('erasure removes one person’s contents, and cancels what they have not been sent', async () => {
  const { id: sent } = await room.until(await room.enqueue({ recipient: 'Grace@example.com' }), 'SENT');
  await docket.mutate(PAUSE);
  const [unsent, other] = [await room.enqueue({ recipient: 'grace@example.com' }), await room.enqueue()];
  expect(await room.contents.holdings('grace@example.com')).toMatchObject([{ count: 2 }]);

  await room.contents.erase('grace@example.com');
  expect(await Promise.all([sent, unsent].map(room.read))).toMatchObject([{ status: 'SENT' }, { status: 'CANCELLED' }]);
  expect(await Promise.all([sent, unsent, other].map(contentOf))).toEqual([null, null, expect.anything()]);
});
