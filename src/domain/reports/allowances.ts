import type { Sql } from '../../db/sql.js';
import { TokenBucket } from '../../db/token-bucket.js';
import { RATE_WINDOW_SECONDS, unavailable, type Allowance } from '../../gateways/companies-house/register.js';
import { Refusal } from '../../support/errors.js';
import { hashSecret } from '../../support/secrets.js';

/** Who a look-up is for: a key, staff or a filing, or a visitor known only by their address. */
export type Client = 'trusted' | { address: string };

const VISITOR_SHARE = 1 / 10;
const RESERVED_SHARE = 1 / 10;

/** Shares Companies House's rate limit among instances and visitors. */
export class Allowances {
  private readonly shared: TokenBucket;

  constructor(
    private readonly sql: Sql,
    private readonly perWindow: number,
  ) {
    this.shared = this.bucket('companies-house', perWindow);
  }

  /** Stops one visitor from using up everyone's allowance. */
  async admit(client: Client): Promise<void> {
    if (client === 'trusted') return;
    const name = `companies-house ${hashSecret(networkOf(client.address))}`;
    if (await this.bucket(name, Math.max(2, this.perWindow * VISITOR_SHARE)).take()) return;
    throw Refusal.because('RATE_LIMITED', 'You have looked up too many companies. Try again in a minute');
  }

  /** Visitors leave a reserve, so that filing goes on however busy search is. */
  of(client: Client): Allowance {
    const reserve = client === 'trusted' ? 0 : this.perWindow * RESERVED_SHARE;
    return {
      spend: async () => {
        if (!(await this.shared.take(1, reserve))) throw unavailable('has had too many requests');
      },
      exhaust: (seconds) => this.shared.drain(seconds),
    };
  }

  /** A full bucket and a window's refill together come to the limit, so no window can exceed it. */
  private bucket(name: string, perWindow: number): TokenBucket {
    return new TokenBucket(this.sql, name, { capacity: perWindow / 2, perSecond: perWindow / 2 / RATE_WINDOW_SECONDS });
  }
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
