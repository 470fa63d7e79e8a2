import type { Channel } from 'amqplib';

/** A durable exchange and, if messages are kept, the durable queue bound to it. */
export interface Route {
  exchange: string;
  type?: 'direct' | 'fanout';
  routingKey: string;
  queue?: string;
  /** Dead letters keep the routing key. Every declarer of the queue must agree on this. */
  deadLetterExchange?: string;
}

export async function declare(channel: Channel, route: Route): Promise<void> {
  const { exchange, type = 'direct', routingKey, queue, deadLetterExchange } = route;
  await channel.assertExchange(exchange, type);
  if (!queue) return;
  if (deadLetterExchange) await channel.assertExchange(deadLetterExchange, 'direct');
  await channel.assertQueue(queue, deadLetterExchange ? { deadLetterExchange, deadLetterRoutingKey: routingKey } : {});
  await channel.bindQueue(queue, exchange, routingKey);
}
