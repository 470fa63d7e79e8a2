import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { TOPICS } from './context.js';

/** Whatever was about to happen when a backup was taken may have happened since, so it waits for a person. */
export async function holdAfterRestore(tx: Transaction): Promise<void> {
  await tx.run(
    `update docket.action_rules r set status = 'MISSED'
     where status = 'FIRING' or status = 'SCHEDULED' and trigger_at <= now()
        or status = 'FIRED' and exists(
             select from docket.case_arrivals a join docket.cases c on c.id = a.case_id
             where c.plan_id = r.plan_id and a.at <= least(r.open_until, now()))`,
  );
  await tx.run(`update docket.plan_jobs set state = 'FAILED', updated_at = now() where state = 'SUBMITTED'`);
  await tx.run(
    `update docket.actions set problem = 'HELD', due_at = null, lease = null, updated_at = now(),
            problem_message = 'It may have been sent after the backup that was restored. Check, then retry or cancel it'
     where state = 'SUBMITTED' and problem is null`,
  );
  for (const topic of Object.values(TOPICS)) await announce(tx, topic, null);
}
