import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { connect } from 'amqplib';
import { writeFeedback } from '../../src/domain/printing/feedback.js';
import { SurveyServicesStandIn } from '../../src/local/stand-ins/survey-services/index.js';
import { readXml } from '../../src/support/xml.js';
import { stretchBackOff } from '../support/back-off.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { createVhost } from '../support/servers.js';
import { fromNow, HOUR, notification, person, plansApi, sample } from './support.js';

const KEYS = ['Action.Printer', 'Action.Notify', 'Action.Field', 'Action.CaseNotificationHandled'];
const ASIDE = [
  'Case.LifecycleEventsDLQ',
  'Case.InvalidCaseNotifications',
  'Action.FeedbackDLQ',
  'Action.InvalidActionFeedback',
];
const received = Object.fromEntries([...KEYS, ...ASIDE].map((name) => [name, []]));

let docket, api, services, connection, channel;
beforeAll(async () => {
  const AMQP_URL = await createVhost();
  services = await SurveyServicesStandIn.start();
  connection = await connect(AMQP_URL);
  channel = await connection.createConfirmChannel();
  // As the other services declare them. Docket's own declarations fail if they differ.
  for (const queue of ['Case.LifecycleEvents', 'Action.Feedback', 'Action.Notify', 'Action.Field']) {
    const exchange = `${queue.split('.')[0].toLowerCase()}-deadletter-exchange`;
    await channel.assertQueue(queue, {
      arguments: { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': `${queue}.binding` },
    });
  }
  docket = await startDocket({
    ...services.env,
    AMQP_URL,
    ACTION_PRINTER_ROUTE: 'amqp',
    ACTION_NOTIFY_ROUTE: 'amqp',
    ACTION_MAX_ATTEMPTS: '2',
    SURVEY_SERVICES_TIMEOUT_MS: '5000',
  });
  api = plansApi(docket);
  await stretchBackOff(docket, 'actions');
  for (const queue of ['Case.LifecycleEvents', 'Action.Feedback']) {
    await eventually(async () => expect((await channel.checkQueue(queue)).consumerCount).toBe(1));
  }
  for (const key of KEYS) {
    await channel.assertQueue(`copy of ${key}`);
    await channel.bindQueue(`copy of ${key}`, 'action-outbound-exchange', `${key}.binding`);
  }
  for (const name of Object.keys(received)) {
    await channel.consume(KEYS.includes(name) ? `copy of ${name}` : name, (message) => received[name].push(message), {
      noAck: true,
    });
  }
  await api.saveType('ASKS', { handler: 'NOTIFY', responseRequired: true, description: 'Asking' });
});
afterEach(() => services.faults.clear());
afterAll(() => Promise.all([docket.stop(), services.close(), connection.close()]));

function publish(queue, ...documents) {
  const exchange = `${queue.split('.')[0].toLowerCase()}-outbound-exchange`;
  for (const xml of documents) channel.publish(exchange, `${queue}.binding`, Buffer.from(xml));
  return channel.waitForConfirms();
}
const notify = (...items) => publish('Case.LifecycleEvents', ...items.map(notification));
const answer = (actionId, ...outcomes) =>
  publish('Action.Feedback', ...outcomes.map((outcome) => writeFeedback({ actionId, outcome, situation: 'Told so' })));

function asObject({ name, text, children }) {
  if (name === 'events') return children.map((event) => event.text);
  if (name === 'responseRequired') return text === 'true';
  return children.length > 0 ? Object.fromEntries(children.map((child) => [child.name, asObject(child)])) : text;
}
const about = (name, id) => received[name].filter(({ content }) => content.includes(id));

/** The bodies of an action's instructions, once there are so many. */
const instructions = (key, id, count) =>
  eventually(() => {
    expect(about(key, id)).toHaveLength(count);
    return about(key, id).map(({ content }) => asObject(readXml(content.toString()).children[0]));
  });

const calls = (piece) => services.calls.filter(({ line }) => line.includes(piece));
const hurry = (table, id) =>
  docket.sql(`update docket.${table} set due_at = now() where id = $1 and due_at is not null and lease is null`, [id]);
const caseIs = (id, selection, expected) =>
  eventually(async () => expect(await api.case(id, selection)).toEqual(expected));
const failedOnce = (id) => api.actionWhen(id, ({ attempts }) => attempts.length > 0, 'state attempts { error }');

/** A new case in a new plan, with these changes to what the case service says of it. */
async function activate(changes = {}, exerciseId = randomUUID()) {
  const [caseId, actionPlanId] = [randomUUID(), await api.plan()];
  const ids = { caseId, actionPlanId, exerciseId, sampleUnitType: changes.sampleUnitType ?? 'B' };
  services.set('case', caseId, changes);
  await notify(ids);
  await caseIs(caseId, 'status', { status: 'OPEN' });
  return ids;
}

test('the sample case gives the expected letter and e-mails', async () => {
  const read = (name) => JSON.parse(sample(`${name}.json`));
  const things = { case: 'case', exercise: 'collection-exercise', survey: 'survey', business: 'party-business' };
  for (const [resource, name] of [
    ...Object.entries(things),
    ['respondent', 'party-respondent-1'],
    ['respondent', 'party-respondent-2'],
  ]) {
    services.set(resource, read(name).id, read(name));
  }
  const dates = { scheduledStartDateTime: fromNow(-HOUR), scheduledEndDateTime: fromNow(HOUR) };
  services.set('exercise', read('collection-exercise').id, dates);
  const plan = await api.plan([], { id: read('case').actionPlanId });
  await publish('Case.LifecycleEvents', sample('case-notification.xml'));

  const { letter, email } = read('expected');
  for (const { action, routingKey, stateAfter, requests } of [letter, email]) {
    const rule = await api.rule(plan, { actionType: action.actionTypeName, priority: action.priority });
    await api.ruleWhen(rule.id, ({ actionCounts }) => actionCounts.sent === 1);
    const { id, state } = (await api.actions(plan)).at(-1);
    const key = routingKey.replace('.binding', '');
    expect(state).toBe(stateAfter);
    expect(await instructions(key, id, requests.length)).toEqual(
      requests.map((request) => ({ ...request, actionId: id })),
    );
    expect(about(key, id)[0].properties).toMatchObject({
      contentType: 'text/xml',
      deliveryMode: 2,
      messageId: expect.any(String),
    });
  }

  expect((await api.case(read('case').id)).reference).toBe('49900123456');
  expect(calls(`/surveys/${read('survey').id}`)).toHaveLength(1);
  expect(calls('/iac')).toEqual([]);
  expect(calls(read('party-business').id)[0].line).toContain(
    `?survey_id=${read('survey').id}&enrolment_status=ENABLED&enrolment_status=PENDING`,
  );
  const [echo] = about('Action.CaseNotificationHandled', read('case').id);
  expect(JSON.parse(echo.content)).toMatchObject({ actionPlanId: plan, notificationType: 'ACTIVATED' });
});

describe('notifications', () => {
  test('repeats are harmless, and what cannot be used is set aside with its reason', async () => {
    const ids = await activate();
    const [stranger, otherPlan] = [randomUUID(), await api.plan()];
    await publish('Case.LifecycleEvents', '<broken');
    await notify(
      ids,
      { ...ids, caseId: stranger, actionPlanId: stranger },
      { ...ids, caseId: stranger, notificationType: 'ACTIONPLAN_CHANGED' },
      { ...ids, caseId: stranger, notificationType: 'DISABLED' },
      { ...ids, actionPlanId: otherPlan, notificationType: 'ACTIONPLAN_CHANGED' },
      { ...ids, notificationType: 'DEACTIVATED' },
      { ...ids, notificationType: 'REPLACED' },
    );
    await eventually(() => expect(about('Action.CaseNotificationHandled', ids.exerciseId)).toHaveLength(8));
    expect(await api.case(ids.caseId, 'status actionPlan { id }')).toEqual({
      status: 'CLOSED',
      actionPlan: { id: otherPlan },
    });
    await eventually(() => {
      const reasons = about('Case.LifecycleEventsDLQ', ids.exerciseId).map(
        ({ properties }) => properties.headers['x-docket-reason'],
      );
      expect(reasons).toEqual([`Docket has no plan ${stranger}`, `Docket has no case ${stranger}`]);
      expect(about('Case.InvalidCaseNotifications', '<broken')).toHaveLength(1);
    });
  });

  test("a case follows its exercise's dates: it waits for the start, and closes at the end", async () => {
    const exerciseId = randomUUID();
    services.set('exercise', exerciseId, { scheduledStartDateTime: fromNow(HOUR) });
    const { caseId, actionPlanId } = await activate({}, exerciseId);
    await eventually(async () =>
      expect((await api.case(caseId, 'origin { startsAt }')).origin.startsAt).not.toBeNull(),
    );
    const rule = await api.fire(actionPlanId);
    expect(rule.actionCounts.total).toBe(0);

    const change = async (dates) => {
      services.set('exercise', exerciseId, dates);
      await hurry('exercises', exerciseId);
      await docket.runJob('plans-upstream-sync');
    };
    await change({ scheduledStartDateTime: fromNow(-HOUR) });
    await api.ruleWhen(rule.id, ({ actionCounts }) => actionCounts.sent === 1);
    await change({ scheduledEndDateTime: fromNow(-1000) });
    await caseIs(caseId, 'endReason', { endReason: 'EXERCISE_ENDED' });
  });
});

describe('distribution', () => {
  test('a case that is complete upstream gets no reminder', async () => {
    const caseGroup = { collectionExerciseId: randomUUID(), sampleUnitRef: '1', caseGroupStatus: 'COMPLETE' };
    const { caseId } = await activate({ caseGroup });
    await api.inState(await api.act(caseId, 'BSRL'), 'ABORTED');
    expect(await api.case(caseId)).toMatchObject({ status: 'COMPLETED', endReason: 'COMPLETED_UPSTREAM' });
  });

  test.each(['a\0b', 'half \ud83d'])('an answer that holds %j reaches no letter', async (iac) => {
    const { caseId } = await activate({ iac });
    const id = await api.act(caseId, 'BSRL');
    expect(await failedOnce(id)).toEqual({ state: 'SUBMITTED', attempts: [{ error: expect.stringContaining('iac') }] });
  });

  test('odd characters in an event, or a reference cut in the middle of one, stop no letter', async () => {
    const caseEvents = [{ description: 'a\0b' }];
    const { caseId } = await activate({ caseEvents, caseRef: `${'1'.repeat(99)}😀` });
    await instructions('Action.Printer', await api.act(caseId, 'BSRL'), 1);
  });

  test('a failing look-up times out, backs off, holds up no other, ends visibly and can be retried', async () => {
    const [slow, quick] = await Promise.all([activate(), activate()]);
    services.faults.set(`/cases/${slow.caseId}`, 'silence');
    const id = await api.act(slow.caseId, 'BSRL');
    await api.inState(await api.act(quick.caseId, 'BSRL'), 'COMPLETED');
    expect((await failedOnce(id)).attempts).toEqual([{ error: 'The case service did not answer within 5000 ms.' }]);

    services.faults.set(`/cases/${slow.caseId}`, 503);
    await hurry('actions', id);
    const failed = await api.actionWhen(id, ({ problem }) => problem);
    expect(failed).toMatchObject({
      state: 'SUBMITTED',
      problem: 'FAILED',
      problemMessage: expect.stringContaining('503'),
    });
    expect(await api.concerns()).toContain('FAILED_ACTIONS');

    services.faults.clear();
    expect((await api.retry([id])).count).toBe(1);
    await instructions('Action.Printer', id, 1);
  });

  test.each([
    ['its answer is lost', (caseId) => [`POST /cases/${caseId}/iac`, 'lose-reply']],
    ['the request is refused', (caseId) => [`POST /cases/${caseId}/iac`, 500]],
  ])('a social reminder gets one new access code, even if %s', async (_, fault) => {
    const { caseId } = await activate({ sampleUnitType: 'H', iac: 'old' });
    const [piece, kind] = fault(caseId);
    services.faults.set(piece, kind);
    const id = await api.act(caseId, 'SOCIALREM');
    await failedOnce(id);
    services.faults.clear();
    await hurry('actions', id);

    const [request] = await instructions('Action.Printer', id, 1);
    expect(request).toMatchObject({
      iac: expect.stringMatching(/^[0-9a-f]{12}$/),
      address: { line1: '1 Example Street' },
    });
    expect(calls(piece)).toHaveLength(kind === 500 ? 2 : 1);
  });

  test.each([
    ['BI', 'BSRL', 'FAILED', 'A case of type BI cannot have actions'],
    ['B', 'SOCIALICF', 'FAILED', 'A business case cannot have a field visit'],
    ['B', 'BSRE', 'HELD', 'No respondent with a usable account is enrolled on the survey'],
  ])('with nobody enrolled, a %s case with a %s is %s', async (sampleUnitType, type, problem, problemMessage) => {
    const { caseId } = await activate({ sampleUnitType });
    services.set('business', caseId, { associations: [] });
    expect(await api.actionWhen(await api.act(caseId, type), (action) => action.problem)).toMatchObject({
      problem,
      problemMessage,
    });
  });

  test('an action is stored with its instruction, which waits in the outbox until it can be published', async () => {
    await docket.pauseJob('amqp-publish');
    const [{ id: caseId }] = await api.cases(await api.plan([person('own')]));
    const { id } = await api.inState(await api.act(caseId, 'BSRE'), 'COMPLETED');
    const [{ message_id }] = await docket.sql('select message_id from docket.outbox where strpos(body, $1) > 0', [id]);
    await api.schedule('Resume', 'amqp-publish');
    await docket.runJob('amqp-publish');
    expect(await instructions('Action.Notify', id, 1)).toMatchObject([
      { sampleUnitRef: 'own', contact: { emailAddress: 'own@example.com' } },
    ]);
    expect(about('Action.Notify', id)[0].properties.messageId).toBe(message_id);
  });
});

describe('feedback and cancels', () => {
  const pending = async (caseId, type = 'ASKS') => (await api.inState(await api.act(caseId, type), 'PENDING')).id;

  test('feedback is applied once, and tells the case service; strangers and forbidden moves are dead-lettered', async () => {
    const { caseId } = await activate();
    const [id, stranger] = [await pending(caseId), randomUUID()];
    await answer(id, 'REQUEST_ACCEPTED', 'REQUEST_ACCEPTED');
    await publish('Action.Feedback', ...[1, 2].map(() => sample('action-feedback.xml').replace(/4ac81e59[^<]*/, id)));
    await answer(id, 'REQUEST_DECLINED');
    await answer(stranger, 'REQUEST_COMPLETED');
    await eventually(() => expect(about('Action.FeedbackDLQ', stranger)).toHaveLength(1));

    expect(about('Action.FeedbackDLQ', id).map(({ properties }) => properties.headers['x-docket-reason'])).toEqual([
      'REQUEST_DECLINED cannot follow COMPLETED',
    ]);
    expect(await api.action(id, 'situation history { state }')).toEqual({
      situation: 'Handed to the print supplier',
      history: [{ state: 'ACTIVE' }, { state: 'COMPLETED' }],
    });
    await eventually(async () => expect(await docket.sql('select from docket.case_events')).toEqual([]));
    expect(calls(`/cases/${caseId}/events`).map(({ body }) => JSON.parse(body))).toEqual([
      {
        category: 'ACTION_COMPLETED',
        subCategory: 'ASKS',
        createdBy: 'Admin key',
        description: 'Asking (Handed to the print supplier)',
      },
    ]);
  });

  test("a handler's failures send it again, until its attempts run out", async () => {
    const [{ id: caseId }] = await api.cases(await api.plan([person('own')]));
    const id = await pending(caseId);
    await answer(id, 'REQUEST_FAILED');
    await api.inState(id, 'SUBMITTED');
    await hurry('actions', id);
    await instructions('Action.Notify', id, 2);
    await answer(id, 'REQUEST_FAILED');
    expect((await api.actionWhen(id, ({ problem }) => problem)).problemMessage).toBe(
      'The handler reported a failure 2 times',
    );
  });

  test("closing a case keeps it and sends its cancels, where canCancel allows; Docket's own printer answers them", async () => {
    await api.saveType('LETTER', { handler: 'PRINTER', responseRequired: true });
    await api.saveType('FIXED', { handler: 'NOTIFY', responseRequired: true, canCancel: false });
    const ids = await activate();
    const [letter, fixed] = [await api.act(ids.caseId, 'LETTER'), await pending(ids.caseId, 'FIXED')];
    await api.inState(letter, 'ACTIVE');
    await notify({ ...ids, notificationType: 'DEACTIVATED' });

    await api.inState(letter, 'CANCELLED');
    expect((await instructions('Action.Printer', letter, 2))[1]).toEqual({
      actionId: letter,
      responseRequired: true,
      reason: 'Action cancelled by Response Management',
    });
    expect((await api.action(fixed)).state).toBe('PENDING');
  });

  test("closing a household's case calls off its field visit", async () => {
    const ids = await activate({ sampleUnitType: 'H', caseRef: '42' });
    const { id } = await api.inState(await api.act(ids.caseId, 'SOCIALICF'), 'COMPLETED');
    await notify({ ...ids, notificationType: 'DISABLED' });
    const [, cancel] = await instructions('Action.Field', id, 2);
    expect(cancel).toEqual({
      actionId: id,
      responseRequired: true,
      reason: 'Case closed',
      caseId: ids.caseId,
      caseRef: '42',
    });
  });
});
