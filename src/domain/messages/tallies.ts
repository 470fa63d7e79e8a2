import type { Sql } from '../../db/sql.js';
import type { Throughput } from '../area.js';
import type { MessageKind, MessageStatus } from './message.js';

export interface MessageCount {
  kind: MessageKind;
  status: MessageStatus;
  count: number;
}

/** Counts of messages, which triggers keep exact. */
export class Tallies {
  constructor(private readonly sql: Sql) {}

  counts(): Promise<MessageCount[]> {
    return this.sql.rows(
      `select kind, status, sum(count)::bigint as count from docket.message_tallies
       group by 1, 2 having sum(count) > 0 order by 1, 2`,
    );
  }

  async total({ kind, status }: { kind?: MessageKind | null; status?: MessageStatus | null }): Promise<number> {
    return (await this.counts())
      .filter((each) => each.kind === (kind ?? each.kind) && each.status === (status ?? each.status))
      .reduce((sum, { count }) => sum + count, 0);
  }

  sentByHour(since: Date): Promise<Throughput['hours']> {
    return this.sql.rows(
      `select sent_hour as hour, sum(count)::bigint as count from docket.message_tallies
       where sent_hour >= docket.hour_of($1) group by 1 having sum(count) > 0 order by 1`,
      [since],
    );
  }

  /** Adds the rows that writers have appended to one row per kind, status and hour. */
  async fold(): Promise<void> {
    await this.sql.run(
      `with appended as (delete from docket.message_tallies where not folded returning *)
       insert into docket.message_tallies as tally
       select kind, status, sent_hour, sum(count), true from appended group by 1, 2, 3
       on conflict (sent_hour, kind, status) where folded do update set count = tally.count + excluded.count`,
    );
  }
}
