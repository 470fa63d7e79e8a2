import { once } from 'node:events';
import type { ConsumeMessage } from 'amqplib';
import type { Broker, Session } from '../gateways/amqp/broker.js';
import { declare } from '../gateways/amqp/topology.js';
import { describeError, isRepeatable, Refusal } from '../support/errors.js';
import { byHalves } from '../support/halving.js';
import type { Log } from '../support/log.js';
import { SingleFlight } from '../support/single-flight.js';
import { pause } from '../support/time.js';
import type { Consumer, Rejection } from './job.js';

const MAX_BATCH = 1000;
const MAX_MESSAGE_BYTES = 1024 * 1024;
const MAX_REASON_LENGTH = 1000;
const RETRY_MS = 1000;
const ACCESS_REFUSED = 403;

const utf8 = new TextDecoder('utf-8', { fatal: true });

interface Parsed {
  message: ConsumeMessage;
  item: unknown;
}

type Rejected = Omit<Rejection, 'index'> & { message: ConsumeMessage };

/** Keeps one consumer attached to its queue, through broker and database outages, until the signal aborts. */
export class Consumption {
  private readonly log: Log;

  constructor(
    private readonly broker: Broker,
    private readonly consumer: Consumer,
    log: Log,
  ) {
    this.log = log.child({ queue: consumer.source.queue });
  }

  async run(stopping: AbortSignal): Promise<void> {
    let lastProblem = '';
    while (!stopping.aborted) {
      await this.consumeUntilEnd(stopping, () => (lastProblem = '')).catch((err: unknown) => {
        if (describeError(err) === lastProblem) return;
        lastProblem = describeError(err);
        if ((err as { code?: number }).code === ACCESS_REFUSED && lastProblem.includes('exclusive')) {
          this.log.info('Another consumer has this queue; standing by');
        } else this.log.warn({ err }, 'Cannot consume; trying again');
      });
      await pause(RETRY_MS, stopping);
    }
  }

  private async consumeUntilEnd(stopping: AbortSignal, onAttached: () => void): Promise<void> {
    const { source, invalid, deadLetter, alsoDeclare = [] } = this.consumer;
    const session = await this.broker.open();
    const { channel, ended } = session;
    const waiting: (Parsed | Rejected)[] = [];
    const running = (): boolean => !stopping.aborted && !ended.aborted;
    const draining = new SingleFlight(async () => {
      while (waiting.length > 0 && running()) {
        await this.take(waiting.splice(0, MAX_BATCH), session, running).catch(session.close);
      }
    });
    const onMessage = (message: ConsumeMessage | null): void => {
      if (!message) return void session.close(new Error('The broker cancelled the consumer'));
      // Parsed on arrival, while Postgres stores the batch before.
      waiting.push(this.read(message));
      void draining.run();
    };
    const stop = (): void => void draining.idle().then(() => session.close());
    stopping.addEventListener('abort', stop, { signal: ended });
    try {
      for (const route of [source, invalid, deadLetter, ...alsoDeclare]) await declare(channel, route);
      await channel.prefetch(2 * MAX_BATCH);
      // A second consumer could take a cancel before the first had stored its request.
      await channel.consume(source.queue, onMessage, { exclusive: true });
      onAttached();
      this.log.info('Consuming');
      if (running()) await once(ended, 'abort');
      if (!stopping.aborted) throw ended.reason;
    } finally {
      await draining.idle();
      await session.close();
    }
  }

  private read(message: ConsumeMessage): Parsed | Rejected {
    try {
      if (message.content.length > MAX_MESSAGE_BYTES) throw Refusal.because('TOO_LARGE', 'The message is over 1 MB');
      return { message, item: this.consumer.parse(utf8.decode(message.content)) };
    } catch (error) {
      return { message, verdict: 'invalid', reason: describeError(error) };
    }
  }

  private async take(arrivals: (Parsed | Rejected)[], { channel }: Session, running: () => boolean): Promise<void> {
    const parsed = arrivals.filter((arrival) => 'item' in arrival);
    const rejected = [...arrivals.filter((arrival) => 'verdict' in arrival), ...(await this.store(parsed, running))];

    for (const { message, verdict, reason } of rejected) {
      const { exchange, routingKey } = this.consumer[verdict];
      const { contentType, messageId } = message.properties as { contentType?: string; messageId?: string };
      const headers = { 'x-docket-reason': reason.slice(0, MAX_REASON_LENGTH) };
      channel.publish(exchange, routingKey, message.content, { contentType, messageId, headers, persistent: true });
    }
    if (rejected.length > 0) this.log.warn({ count: rejected.length }, 'Moved messages aside, each with its reason');
    await channel.waitForConfirms();
    channel.ack(arrivals.at(-1)!.message, true);
  }

  private async store(batch: Parsed[], running: () => boolean): Promise<Rejected[]> {
    const rejected: Rejected[] = [];
    const storePart = async (part: Parsed[]): Promise<void> => {
      for (const { index, ...rejection } of await this.handleDespiteOutages(part, running)) {
        rejected.push({ ...rejection, message: part[index]!.message });
      }
    };
    for (const { item, error } of await byHalves(batch, storePart, (err) => running() && isRepeatable(err))) {
      rejected.push({ message: item.message, verdict: 'deadLetter', reason: describeError(error) });
    }
    return rejected;
  }

  private async handleDespiteOutages(batch: Parsed[], running: () => boolean): Promise<Rejection[]> {
    for (;;) {
      try {
        return (await this.consumer.handle(batch.map(({ item }) => item))) ?? [];
      } catch (err) {
        if (!running() || isRepeatable(err)) throw err;
        this.log.warn({ err }, 'Cannot store messages yet; holding them');
        await pause(RETRY_MS);
      }
    }
  }
}
