import type { Sql } from './sql.js';

export interface Rate {
  capacity: number;
  perSecond: number;
}

/** A rate limit that all instances share. */
export class TokenBucket {
  constructor(
    private readonly sql: Sql,
    private readonly name: string,
    private readonly limit: Rate,
  ) {}

  /** Takes as many of the wanted tokens as there are, beyond any reserve, and returns how many that was. */
  async take(wanted = 1, reserve = 0): Promise<number> {
    const [bucket] = await this.sql.prepared<{ taken: number }>(
      `insert into docket.token_buckets as bucket (name, tokens, taken)
       select $1, $2::float8 - taken, taken from greatest(0, least($4::float8, floor($2::float8 - $5::float8))) taken
       on conflict (name) do update set (tokens, taken, refilled_at) = (
         select level - taken, taken, at
         from clock_timestamp() at,
              least($2, bucket.tokens + $3::float8 * extract(epoch from at - bucket.refilled_at)) level,
              greatest(0, least($4, floor(level - $5))) taken)
       returning taken`,
      [this.name, this.limit.capacity, this.limit.perSecond, wanted, reserve],
    );
    return bucket?.taken ?? 0;
  }

  /** Empties the bucket and keeps it empty for a while, as when the other side says to slow down. */
  async drain(seconds = 0): Promise<void> {
    await this.sql.run(
      `insert into docket.token_buckets (name, tokens) values ($1, $2)
       on conflict (name) do update set tokens = excluded.tokens, refilled_at = excluded.refilled_at`,
      [this.name, -seconds * this.limit.perSecond],
    );
  }
}
