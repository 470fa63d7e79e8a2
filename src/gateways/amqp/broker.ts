import { connect, type ChannelModel, type ConfirmChannel } from 'amqplib';
import { withDeadline } from '../../support/time.js';
import { declare, type Route } from './topology.js';

export interface Publication {
  route: Route;
  contentType: string;
  messageId: string;
  body: string;
}

const DEADLINE_MS = 10_000;

/** A connection of its own with one confirming channel. When either fails, both end and `ended` aborts. */
export interface Session {
  channel: ConfirmChannel;
  ended: AbortSignal;
  close: (reason?: unknown) => Promise<void>;
}

export class Broker {
  private publisher?: { session: Session; declared: Set<string> };

  constructor(private readonly url: string) {}

  async open(): Promise<Session> {
    const url = new URL(this.url);
    // The broker must soon notice a frozen consumer, and hand its queue to another.
    if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', '10');
    const connection: ChannelModel = await connect(url.href, { timeout: DEADLINE_MS, noDelay: true });
    const ended = new AbortController();
    const close = async (reason?: unknown): Promise<void> => {
      if (ended.signal.aborted) return;
      ended.abort(reason);
      await withDeadline(connection.close(), DEADLINE_MS).catch(() => undefined);
    };
    const onEnd = (error?: Error): void => queueMicrotask(() => void close(error ?? new Error('The broker hung up')));
    connection.on('error', onEnd).on('close', onEnd);
    const channel = await connection.createConfirmChannel();
    channel.on('error', onEnd).on('close', onEnd);
    return { channel, ended: ended.signal, close };
  }

  /** Resolves once the broker has stored every message. Calls must not overlap. */
  async publish(publications: Publication[]): Promise<void> {
    if (this.publisher?.session.ended.aborted !== false)
      this.publisher = { session: await this.open(), declared: new Set() };
    const { session, declared } = this.publisher;
    const send = async (): Promise<void> => {
      for (const { route, contentType, messageId, body } of publications) {
        const name = `${route.exchange} ${route.routingKey}`;
        if (!declared.has(name)) await declare(session.channel, route);
        declared.add(name);
        const properties = { contentType, contentEncoding: 'UTF-8', messageId, persistent: true };
        session.channel.publish(route.exchange, route.routingKey, Buffer.from(body), properties);
      }
      await session.channel.waitForConfirms();
    };
    await withDeadline(send(), DEADLINE_MS).catch((error: unknown) => {
      void session.close();
      throw error;
    });
  }

  async check(): Promise<void> {
    await (await this.open()).close();
  }

  async close(): Promise<void> {
    await this.publisher?.session.close();
  }
}
