import type { Sql } from '../../db/sql.js';
import type { Throughput } from '../area.js';
import type { Message, MessageKind, MessageStatus } from './message.js';

export interface MessageCount {
  kind: MessageKind;
  status: MessageStatus;
  count: number;
}

export type TalliedFilter = { [Field in 'kind' | 'sourceType' | 'status']?: Message[Field] | null };

const CHARTED_SINCE = `now() - interval '2 days'`;
const NO_HOUR = `'-infinity'`;

/** Counts of messages, which triggers keep exact. */
export class Tallies {
  constructor(private readonly sql: Sql) {}

  counts(): Promise<MessageCount[]> {
    return this.sql.rows(
      `select kind, status, sum(count)::bigint as count from docket.message_tallies
       group by 1, 2 having sum(count) > 0 order by 1, 2`,
    );
  }

  async total({ kind, sourceType, status }: TalliedFilter): Promise<number> {
    const { count } = await this.sql.one<{ count: number }>(
      `select coalesce(sum(count), 0)::bigint as count from docket.message_tallies
       where kind = coalesce($1, kind) and source_type = coalesce($2, source_type) and status = coalesce($3, status)`,
      [kind, sourceType, status],
    );
    return count;
  }

  sentByHour(since: Date): Promise<Throughput['hours']> {
    return this.sql.rows(
      `select sent_hour as hour, sum(count)::bigint as count from docket.message_tallies
       where sent_hour >= docket.hour_of($1) group by 1 having sum(count) > 0 order by 1`,
      [since],
    );
  }

  /**
   * Adds the rows that writers have appended to one row per group and hour. Hours too old for the overview's chart
   * are merged, so that the table does not grow with the history.
   */
  async fold(): Promise<void> {
    await this.sql.run(
      `with taken as (
         delete from docket.message_tallies where not folded or folded and sent_hour > ${NO_HOUR} and sent_hour < ${CHARTED_SINCE}
         returning *)
       insert into docket.message_tallies as tally
       select kind, source_type, status, case when sent_hour < ${CHARTED_SINCE} then ${NO_HOUR} else sent_hour end, sum(count), true
       from taken group by 1, 2, 3, 4
       on conflict (sent_hour, kind, source_type, status) where folded do update set count = tally.count + excluded.count`,
    );
  }
}
