import { randomUUID } from 'node:crypto';
import { nudge } from '../../db/change-feed.js';
import { inBatches } from '../../db/in-batches.js';
import type { Sql } from '../../db/sql.js';
import { WorkQueue } from '../../db/work-queue.js';
import type { Broker } from '../../gateways/amqp/broker.js';
import type { Route } from '../../gateways/amqp/topology.js';
import { describeError } from '../../support/errors.js';
import type { Area, Backlog, Concern, Core, OutsideService } from '../area.js';
import { countConcerns, type ConcernQueries } from '../concerns.js';

export interface OutgoingMessage {
  contentType: string;
  body: string;
  /** The same on every delivery, so that receivers can drop a repeat. A random one by default. */
  messageId?: string;
}

interface OutboxRow {
  id: number;
  route: Route;
  content_type: string;
  message_id: string;
  body: string;
}

export const PUBLISH_JOB = 'amqp-publish';
const BATCH_SIZE = 1000;

const CONCERNS: ConcernQueries = {
  UNPUBLISHED_AMQP_MESSAGES: [
    `select count(*), min(created_at) from docket.outbox having min(created_at) < now() - interval '5 minutes'`,
    'AMQP message has not reached RabbitMQ',
    'AMQP messages have not reached RabbitMQ',
  ],
};

/** AMQP messages, stored by the transaction that causes them and published at least once after it commits. */
export class BrokerOutbox implements Area {
  private readonly queue: WorkQueue<OutboxRow>;

  constructor(
    private readonly core: Core,
    /** Absent without AMQP_URL. */
    readonly broker?: Broker,
  ) {
    this.queue = new WorkQueue(core.db, {
      table: 'docket.outbox',
      idType: 'bigint',
      leaseSeconds: 30,
      backOff: { firstSeconds: 1, maxSeconds: 10 },
      quiet: true,
    });
  }

  /** Messages wait for a broker, so callers whose messages matter only with one should check `broker` first. */
  async add(tx: Sql, route: Route, messages: OutgoingMessage[]): Promise<void> {
    if (messages.length === 0) return;
    await tx.prepared(
      `insert into docket.outbox (route, content_type, message_id, body)
       select $1, "contentType", "messageId", body
       from json_to_recordset($2) as message("contentType" text, "messageId" text, body text)`,
      [
        route,
        JSON.stringify(messages.map((message) => ({ ...message, messageId: message.messageId ?? randomUUID() }))),
      ],
    );
    await nudge(tx, PUBLISH_JOB);
  }

  /** One worker at a time, or a cancel could overtake its request. */
  async publishDue(signal: AbortSignal): Promise<void> {
    const { broker, core } = this;
    if (!broker) return;
    const inTurn = (limit: number): Promise<number> =>
      core.db.exclusively(PUBLISH_JOB, () => this.publishBatch(broker, limit));
    await inBatches(inTurn, signal, BATCH_SIZE);
  }

  async backlogs(): Promise<Backlog[]> {
    return this.core.db.rows(
      `select 'AMQP messages' as name, count(*), min(created_at) as "oldestAt" from docket.outbox`,
    );
  }

  concerns(): Promise<Concern[]> {
    return countConcerns(this.core.db, CONCERNS);
  }

  outsideServices(): OutsideService[] {
    return [{ name: 'RabbitMQ', check: this.broker?.check.bind(this.broker), advice: 'Set or check AMQP_URL.' }];
  }

  async stop(): Promise<void> {
    await this.broker?.close();
  }

  private async publishBatch(broker: Broker, limit: number): Promise<number> {
    const { db } = this.core;
    // Oldest first, and nothing overtakes a message that is in flight or waiting to be tried again.
    const leases = await this.queue.claim(limit, {
      where: 'coalesce((select due_at from docket.outbox order by id limit 1) <= now(), false)',
      orderBy: 'id',
    });
    if (leases.length === 0) return 0;
    try {
      await broker.publish(
        leases.map(({ row }) => ({
          route: row.route,
          contentType: row.content_type,
          messageId: row.message_id,
          body: row.body,
        })),
      );
    } catch (error) {
      await this.queue.settle(leases.map((lease) => ({ lease, outcome: { kind: 'postpone', seconds: 1 } })));
      throw new Error(`Could not publish to RabbitMQ: ${describeError(error)}`, { cause: error });
    }
    const ids = leases.map(({ row }) => row.id);
    await db.run('delete from docket.outbox where id = any($1)', [ids]);
    if (leases.some(({ attempt }) => attempt > 1)) await this.queue.forget(db, ids);
    return leases.length;
  }
}
