import { EventEmitter, once } from 'node:events';
import pg from 'pg';
import { describeError } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { pause } from '../support/time.js';
import type { Sql } from './sql.js';
import { endHalfSentStatements } from './watchdog.js';

export type Id = string | number;
/** Null means that anything may have changed. */
export type ChangedIds = string[] | null;

const CHANNEL = 'docket';
const ANY_TOPIC = '*';
const MAX_PAYLOAD_BYTES = 7900;
/** More than this can be announced only as "anything". */
export const MAX_IDS = 1000;
const HEARTBEAT_MS = 5000;
const RECONNECT_MS = 250;

/** Tells every instance what changed. Inside a transaction it is heard at commit, or not at all. */
export async function announce(sql: Sql, topic: string, ids: readonly Id[] | null): Promise<void> {
  if (ids?.length === 0) return;
  const listed = ids && ids.length <= MAX_IDS && JSON.stringify([topic, ids.map(String)]);
  const payload = listed && Buffer.byteLength(listed) <= MAX_PAYLOAD_BYTES ? listed : JSON.stringify([topic, null]);
  await sql.prepared('select pg_notify($1, $2)', [CHANNEL, payload]);
}

/** Runs a scheduled job now, sparing the wait for its next turn. */
export const nudge = (sql: Sql, ...jobs: string[]): Promise<void> => announce(sql, 'nudge', jobs);

/** This process's one listener for announcements. */
export class ChangeFeed {
  /** False while announcements may be missed, so nothing cached can be trusted. */
  live = false;
  private readonly topics = new EventEmitter<Record<string, [ChangedIds]>>().setMaxListeners(0);
  private readonly state = new EventEmitter();
  private readonly closing = new AbortController();
  private listening?: Promise<void>;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly log: Log,
  ) {}

  /** Rejects if the first attempt fails. After that, it reconnects by itself. */
  async start(): Promise<void> {
    const first = this.listenUntilLost();
    await Promise.race([once(this.state, 'live'), first]).catch((error: unknown) => {
      throw new Error(`Cannot listen to Postgres: ${describeError(error)}`, { cause: error });
    });
    this.listening = this.keepListening(first);
  }

  /** Returns a function that stops listening. */
  on(topic: string, listener: (ids: ChangedIds) => void): () => void {
    this.topics.on(topic, listener);
    return () => this.topics.off(topic, listener);
  }

  onAny(listener: () => void): () => void {
    return this.on(ANY_TOPIC, listener);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.listening;
  }

  private async keepListening(first: Promise<void>): Promise<void> {
    const { signal } = this.closing;
    for (let attempt = first; ; attempt = this.listenUntilLost()) {
      await attempt.catch((err: unknown) => {
        if (this.live) this.log.warn({ err }, 'Lost the change feed; reconnecting');
      });
      this.live = false;
      await pause(RECONNECT_MS, signal);
      if (signal.aborted) return;
    }
  }

  private async listenUntilLost(): Promise<void> {
    const client = new pg.Client({ ...this.config, application_name: 'docket listener', query_timeout: HEARTBEAT_MS });
    const ended = new AbortController();
    const end = (): void => ended.abort();
    client.on('error', end).on('notification', ({ payload = '' }) => {
      const [topic, ids] = JSON.parse(payload) as [string, ChangedIds];
      this.topics.emit(topic, ids);
      this.topics.emit(ANY_TOPIC, null);
    });
    this.closing.signal.addEventListener('abort', end, { signal: ended.signal });
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
      this.live = true;
      for (const topic of this.topics.eventNames()) this.topics.emit(topic, null);
      this.state.emit('live');
      // Only a question shows that a silent connection is dead, and this one needs asking regularly anyway.
      while (!this.closing.signal.aborted) {
        await endHalfSentStatements(client);
        await pause(HEARTBEAT_MS, ended.signal);
      }
    } finally {
      end();
      void client.end().catch(() => undefined);
    }
  }
}
