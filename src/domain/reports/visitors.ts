import type { Sql } from '../../db/sql.js';
import { TokenBucket, type Rate } from '../../db/token-bucket.js';
import { Refusal } from '../../support/errors.js';
import { hashSecret } from '../../support/secrets.js';
import type { Actor } from '../access/actor.js';

/** Who a request is for: a key, staff or a filing, or a visitor known only by their address. */
export type Client = 'trusted' | { address: string };

export interface VisitorLimit {
  name: string;
  rate: Rate;
  refusal: string;
}

export const clientOf = ({ actor, clientAddress }: { actor: Actor; clientAddress: string }): Client =>
  actor.kind === 'anonymous' ? { address: clientAddress } : 'trusted';

/** Stops one visitor from using up what is meant for everyone. */
export async function admit(sql: Sql, client: Client, { name, rate, refusal }: VisitorLimit): Promise<void> {
  if (client === 'trusted') return;
  const bucket = new TokenBucket(sql, `${name} ${hashSecret(networkOf(client.address))}`, rate);
  if (!(await bucket.take())) throw Refusal.because('RATE_LIMITED', refusal);
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
export function networkOf(address: string): string {
  if (!address.includes(':') || address.includes('.')) return address.replace(/^::ffff:/i, '');
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16))
    .join(':');
}
