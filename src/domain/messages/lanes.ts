import type { Sql } from '../../db/sql.js';
import { USED_TODAY } from './allowance.js';
import type { MessageKind } from './message.js';

/** The waiting messages of one kind and template. */
export interface Lane {
  kind: MessageKind;
  templateId: string;
  /** How many are due, counted no further than the limit. */
  due: number;
  /** Pauses that cover the lane and are all ready for a probe. */
  pauseIds: string[];
  usedToday: number;
}

/**
 * Lanes that can move, confirmations first and then the longest waiting. It hops along the index
 * from lane to lane, so a large or paused backlog costs no more than a small one. It is not
 * prepared, because a plan made while the table was small would scan all of a new mailing.
 */
export function openLanes(sql: Sql, limit: number): Promise<Lane[]> {
  return sql.rows(
    `with recursive lane as (
       (select kind, template_id, due_at from docket.messages where due_at is not null order by 1, 2, 3 limit 1)
       union all
       select following.* from lane, lateral (
         select kind, template_id, due_at from docket.messages
         where due_at is not null and (kind, template_id) > (lane.kind, lane.template_id) order by 1, 2, 3 limit 1
       ) following
     )
     select kind, template_id as "templateId", waiting.due, paused.ids as "pauseIds", ${USED_TODAY} as "usedToday"
     from lane,
       lateral (select count(*) as due from (
         select from docket.messages where kind = lane.kind and template_id = lane.template_id and due_at <= now()
         order by due_at limit $1) head) waiting,
       lateral (select coalesce(array_agg(id), '{}') as ids, bool_or(probe_at is null or probe_at > now()) as closed
         from docket.message_pauses where template_id is null or template_id = lane.template_id) paused
     where due_at <= now() and paused.closed is not true
     order by kind = 'BULK', due_at`,
    [limit],
  );
}
