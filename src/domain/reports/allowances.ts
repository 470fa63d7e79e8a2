import type { Sql } from '../../db/sql.js';
import { TokenBucket, type Rate } from '../../db/token-bucket.js';
import { RATE_WINDOW_SECONDS, unavailable, type Allowance } from '../../gateways/companies-house/register.js';
import { admit, type Client } from './visitors.js';

const NAME = 'companies-house';
const VISITOR_SHARE = 1 / 10;
const RESERVED_SHARE = 1 / 10;

/** Shares Companies House's rate limit among instances and visitors. */
export class Allowances {
  private readonly shared: TokenBucket;

  constructor(
    private readonly sql: Sql,
    private readonly perWindow: number,
  ) {
    this.shared = new TokenBucket(sql, NAME, rateOf(perWindow));
  }

  admit(client: Client): Promise<void> {
    return admit(this.sql, client, {
      name: NAME,
      rate: rateOf(Math.max(2, this.perWindow * VISITOR_SHARE)),
      refusal: 'You have looked up too many companies. Try again in a minute',
    });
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
}

/** A full bucket and a window's refill together come to the limit, so no window can exceed it. */
function rateOf(perWindow: number): Rate {
  return { capacity: perWindow / 2, perSecond: perWindow / 2 / RATE_WINDOW_SECONDS };
}
