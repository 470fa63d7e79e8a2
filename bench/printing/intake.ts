import { randomUUID } from 'node:crypto';
import { connect, type ConfirmChannel } from 'amqplib';
import { readInstruction } from '../../src/domain/printing/instruction.js';
import { PRINTER } from '../../src/domain/printing/topology.js';
import { declare } from '../../src/gateways/amqp/topology.js';
import { sample } from '../../test/printing/samples.js';
import { startDocket, type TestDocket } from '../../test/support/docket.js';
import { createDatabaseOn, createVhost } from '../../test/support/servers.js';
import { pause } from '../../src/support/time.js';
import { secondsTaken, type Bench } from '../harness.js';

async function fillQueue(channel: ConfirmChannel, count: number): Promise<void> {
  const { xml, actionId } = sample('01');
  for (let sent = 1; sent <= count; sent++) {
    const body = Buffer.from(xml.replace(actionId, randomUUID()));
    channel.publish(PRINTER.exchange, PRINTER.routingKey, body, { persistent: true });
    if (sent % 2000 === 0 || sent === count) await channel.waitForConfirms();
  }
}

/** Timed from the first letter stored, which leaves out the server's start. */
async function docketRate(docket: TestDocket, count: number): Promise<number> {
  for (;;) {
    const [{ stored, seconds }] = await docket.sql(
      `select max(id) as stored, extract(epoch from now() - (select received_at from docket.print_requests where id = 1)) as seconds
       from docket.print_requests`,
    );
    if (Number(stored) >= count) return count / Number(seconds);
    await pause(20);
  }
}

/** Parses, inserts, commits and acknowledges each message in turn. */
async function oneAtATimeRate(channel: ConfirmChannel, docket: TestDocket, count: number): Promise<number> {
  await docket.sql('create table baseline (id bigserial primary key, action_id uuid unique, data json)');
  await channel.prefetch(10);
  let stored = 0;
  let previous = Promise.resolve();
  const consume = (done: () => void): void =>
    void channel.consume(PRINTER.queue, (message) => {
      if (!message) return;
      previous = previous.then(async () => {
        const instruction = readInstruction(message.content.toString());
        await docket.sql('insert into baseline (action_id, data) values ($1, $2)', [instruction.actionId, instruction]);
        channel.ack(message);
        if (++stored === count) done();
      });
    });
  return count / (await secondsTaken(() => new Promise<void>(consume)));
}

/** Both consumers drain a queue of persistent messages that was filled beforehand. */
export async function measureIntake(bench: Bench, postgresUrl: string): Promise<void> {
  const [count, baselineCount] = [bench.scaled(200_000), bench.scaled(20_000)];
  const amqpUrl = await createVhost();
  const connection = await connect(amqpUrl);
  const channel = await connection.createConfirmChannel();
  await declare(channel, PRINTER);

  await fillQueue(channel, count);
  const docket = await startDocket({
    DATABASE_URL: await createDatabaseOn(postgresUrl),
    AMQP_URL: amqpUrl,
  });
  try {
    const rate = await docketRate(docket, count);
    await docket.kill('SIGTERM');
    await channel.purgeQueue(PRINTER.queue);
    await fillQueue(channel, baselineCount);
    const baseline = { name: 'one at a time', value: await oneAtATimeRate(channel, docket, baselineCount) };
    bench.compare('AMQP intake', 'messages/s', rate, baseline, { atLeast: 6 });
  } finally {
    await Promise.all([docket.stop(), connection.close()]);
  }
}
