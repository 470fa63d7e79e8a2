import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { connect } from 'amqplib';
import { readFeedback } from '../../src/domain/printing/feedback.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { createDatabase, createSftpAccount, createVhost } from '../support/servers.js';
import { gateAt, makeDue } from './gate.js';
import { cancel, request, sample, samples } from './samples.js';
import { collect, printingApi } from './support.js';

let docket, api, printer, connection, channel, database, sftp;
const received = { feedback: [], invalid: [], dead: [], events: [] };

beforeAll(async () => {
  const amqpUrl = await createVhost();
  printer = await createSftpAccount();
  [database, sftp] = [await FaultProxy.start(await createDatabase()), await FaultProxy.start(printer.port)];
  connection = await connect(amqpUrl);
  channel = await connection.createConfirmChannel();
  // As a sender declares them. Docket's own declarations fail if they differ.
  for (const queue of ['Action.Printer', 'Action.Feedback']) {
    const args = {
      'x-dead-letter-exchange': 'action-deadletter-exchange',
      'x-dead-letter-routing-key': `${queue}.binding`,
    };
    await channel.assertQueue(queue, { arguments: args });
  }
  const env = { ...printer.env, SFTP_PORT: String(sftp.port), AMQP_URL: amqpUrl, DATABASE_URL: database.url };
  docket = await startDocket(env);
  api = printingApi(docket);
  await eventually(async () => expect((await channel.checkQueue('Action.Printer')).consumerCount).toBe(1));

  await channel.assertQueue('events');
  await channel.bindQueue('events', 'event-message-outbound-exchange', '');
  const queues = {
    feedback: 'Action.Feedback',
    invalid: 'Action.InvalidActionInstructions',
    dead: 'Action.PrinterDLQ',
    events: 'events',
  };
  for (const [name, queue] of Object.entries(queues)) {
    await channel.consume(queue, (message) => received[name].push(message), { noAck: true });
  }
});

afterAll(async () => {
  await docket.stop();
  await Promise.all([connection.close(), database.close(), sftp.close()]);
});

beforeEach(() => {
  for (const messages of Object.values(received)) messages.length = 0;
});

async function publish(...items) {
  for (const item of items.flat()) {
    channel.publish('action-outbound-exchange', 'Action.Printer.binding', Buffer.from(item.xml ?? item), {
      persistent: true,
    });
  }
  await channel.waitForConfirms();
}

const feedback = () => received.feedback.map(({ content }) => readFeedback(content.toString()));
const outcomesOf = ({ actionId }) =>
  feedback()
    .filter((answer) => answer.actionId === actionId)
    .map(({ outcome }) => outcome);
const events = () =>
  received.events.map(({ content }) => content.toString()).filter((text) => !text.startsWith('marker'));

/** Returns once Docket has dealt with everything published so far, and its answers have arrived. */
async function caughtUp() {
  const marker = request();
  await publish(cancel(marker.actionId));
  await eventually(() => expect(outcomesOf(marker)).toContain('CANCELLATION_FAILED'));
  // Order is kept only within a queue, so events need a marker of their own.
  const last = `marker ${marker.actionId}`;
  channel.sendToQueue('events', Buffer.from(last));
  await eventually(() => expect(received.events.map(({ content }) => content.toString())).toContain(last));
}

test('every sample gives its file name and bytes, with feedback and events', async () => {
  const requests = samples.filter(({ actionType }) => actionType);
  await publish(requests);
  await caughtUp();
  const job = await api.print();
  await caughtUp();

  const expected = {};
  for (const { filePrefix, line } of requests) if (line) expected[filePrefix] = (expected[filePrefix] ?? '') + line;
  const files = Object.entries(collect(printer));
  expect(Object.fromEntries(files.map(([name, text]) => [/^(.*)_\d{8}_\d{4}\.csv$/.exec(name)[1], text]))).toEqual(
    expected,
  );
  expect(job.rowsHeld).toBe(2);
  expect(events().sort()).toEqual(files.map(([name]) => `Printed file ${name}`).sort());
  expect(received.events.find(({ content }) => content.includes('Printed')).properties.contentType).toBe('text/plain');

  expect(outcomesOf(sample('01'))).toEqual([]);
  expect(outcomesOf(sample('05'))).toEqual(['REQUEST_ACCEPTED', 'REQUEST_COMPLETED']);
  expect(feedback().filter(({ actionId }) => actionId === sample('02').actionId)).toMatchObject([
    { situation: expect.stringMatching(/^ActionExport Stored: \d\d\/\d\d\/\d{4} \d\d:\d\d$/) },
    { situation: expect.stringMatching(/^ActionExport Sent: /) },
  ]);

  await publish(sample('10'));
  await caughtUp();
  expect(outcomesOf(sample('10'))).toEqual(['CANCELLATION_FAILED']);
});

test('a cancel finds the request just ahead of it, but not one behind it', async () => {
  const [withdrawn, kept] = [request({ responseRequired: true }), request({ responseRequired: true })];
  const update = cancel(kept.actionId)
    .replaceAll('actionCancel', 'actionUpdate')
    .replace(/<reason>.*<\/reason>/, '<priority>lower</priority><events/>');
  await publish(cancel(kept.actionId), withdrawn, cancel(withdrawn.actionId), kept, update, withdrawn, kept);
  await caughtUp();
  expect(outcomesOf(withdrawn)).toEqual(['REQUEST_ACCEPTED', 'CANCELLATION_COMPLETED', 'REQUEST_ACCEPTED']);
  expect(outcomesOf(kept)).toEqual(['CANCELLATION_FAILED', 'REQUEST_ACCEPTED', 'REQUEST_ACCEPTED']);
  expect(received.invalid).toEqual([]);
  await api.print();
  await caughtUp();
  expect(Object.values(collect(printer))).toEqual([kept.line]);
});

test('an invalid message goes once to the invalid queue with its reason, and blocks nothing', async () => {
  const good = request();
  const latin1 = Buffer.from(request({ contact: { surname: 'Zoë' } }).xml, 'latin1');
  await publish('<oops', request({ iac: undefined }), latin1, good);
  await caughtUp();
  await api.print();
  await caughtUp();
  expect(received.invalid.map(({ properties }) => properties.headers['x-docket-reason'])).toEqual([
    expect.stringContaining('not well-formed'),
    expect.stringContaining('iac is required'),
    expect.stringContaining('utf-8'),
  ]);
  expect(received.invalid[0].content.toString()).toBe('<oops');
  expect(Object.values(collect(printer))).toEqual([good.line]);
});

test('nothing is announced for a failed upload, and letters are reported as sent only once', async () => {
  const letter = request({ responseRequired: true });
  sftp.cut();
  const file = await api.store(letter);
  await api.fileWhen(file.id, ({ attempts }) => attempts.length > 0);
  await caughtUp();
  expect([events(), outcomesOf(letter)]).toEqual([[], ['REQUEST_ACCEPTED']]);

  sftp.restore();
  await makeDue(docket);
  await api.fileEnd(file.id);
  await api.resend(file.id, true);
  await api.fileEnd(file.id);
  await caughtUp();
  expect(outcomesOf(letter)).toEqual(['REQUEST_ACCEPTED', 'REQUEST_COMPLETED']);
  expect(events()).toContain(`Printed file ${file.name}`);
  collect(printer);
});

test('a second worker does not publish ahead of the first', async () => {
  const second = await docket.another();
  const [earlier, later] = [request(), request()];
  const claiming = `old.message_id like '${earlier.actionId}%'`;
  const gate = await gateAt(docket, 'update', 'outbox', claiming);
  await api.submit(cancel(earlier.actionId));
  await gate.reached();
  await api.submit(cancel(later.actionId));
  await eventually(async () => {
    const waiting = await docket.sql(
      `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
    );
    expect(waiting.length === 2 || feedback().length > 0).toBe(true);
  });
  await gate.open();
  await eventually(() => expect(feedback()).toHaveLength(2)).finally(() => second.kill('SIGTERM'));
  await second.stop();
  expect(feedback().map(({ actionId }) => actionId)).toEqual([earlier.actionId, later.actionId]);
});

test('a database outage dead-letters nothing', async () => {
  const letter = request();
  database.cut();
  await publish(letter);
  await eventually(() => expect(docket.output).toContain('Cannot store messages yet'));
  database.restore();
  await caughtUp();
  await api.print();
  expect([received.dead, received.invalid]).toEqual([[], []]);
  expect(Object.values(collect(printer))).toEqual([letter.line]);
});

test('kill -9 during intake loses and repeats nothing', async () => {
  const letters = Array.from({ length: 3000 }, () => request());
  const gate = await gateAt(docket, 'insert', 'print_requests', `new.action_id = '${letters[2500].actionId}'`);
  await publish(letters);
  await gate.reached();
  await docket.kill();
  await gate.fail();
  await docket.start();
  await caughtUp();
  await api.print();
  expect(Object.values(collect(printer))).toEqual([letters.map(({ line }) => line).join('')]);
});
