import type { Sql } from '../../db/sql.js';
import { TokenBucket } from '../../db/token-bucket.js';
import type { Core } from '../area.js';
import type { MessageKind } from './message.js';

const TODAY = `(now() at time zone 'UTC')::date`;
export const USED_TODAY = `coalesce((select used from docket.message_days where day = ${TODAY}), 0)`;

const BULK_SHARE_OF_DAY = 0.95;
const BULK_SHARE_OF_BURST = 0.9;
/** Half of Notify's own burst, so that requests which bunch up on the way still fit. */
const BURST_SECONDS = 10;
const SLOW_DOWN_SECONDS = 5;

/** Notify's rate and daily limits, shared by all workers. Bulk mail leaves some of each to confirmations. */
export class Allowance {
  private readonly bucket: TokenBucket;
  private readonly burst: number;

  constructor(private readonly core: Core) {
    const perSecond = core.settings.messages.perMinute / 60;
    this.burst = Math.max(1, perSecond * BURST_SECONDS);
    this.bucket = new TokenBucket(core.db, 'notify', { capacity: this.burst, perSecond });
  }

  dailyLimit(kind: MessageKind): number {
    return Math.floor(this.core.settings.messages.perDay * (kind === 'BULK' ? BULK_SHARE_OF_DAY : 1));
  }

  /** Returns how many of the wanted sends may go now. */
  async take(kind: MessageKind, wanted: number): Promise<number> {
    const reserve = kind === 'BULK' ? Math.floor(this.burst - this.burst * BULK_SHARE_OF_BURST) : 0;
    const tokens = await this.bucket.take(wanted, reserve);
    if (tokens === 0) return 0;
    const [today] = await this.core.db.prepared<{ granted: number }>(
      `insert into docket.message_days as today values (${TODAY}, least($1::int, $2::int), least($1, $2))
       on conflict (day) do update set (used, granted) = (
         select today.used + share, share from greatest(0, least($1, $2 - today.used)) share)
       returning granted`,
      [tokens, this.dailyLimit(kind)],
    );
    return today?.granted ?? 0;
  }

  /** Only e-mails that Notify takes count towards the day. */
  async giveBack(count: number, sql: Sql = this.core.db): Promise<void> {
    if (count === 0) return;
    await sql.run(`update docket.message_days set used = greatest(0, used - $1) where day = ${TODAY}`, [count]);
  }

  async usedToday(): Promise<number> {
    return (await this.core.db.one<{ used: number }>(`select ${USED_TODAY} as used`)).used;
  }

  slowDown(): Promise<void> {
    return this.bucket.drain(SLOW_DOWN_SECONDS);
  }
}
