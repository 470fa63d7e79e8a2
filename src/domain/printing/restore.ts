import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { reviewJob } from './job-status.js';
import { TOPICS } from './names.js';

const DOUBT = 'The database was restored, and this may have been printed since the backup';

/** After a restore, whatever looks unsent may have gone out, so all of it waits for a person. */
export async function doubtUnsentWork(tx: Transaction): Promise<void> {
  await tx.run(
    `update docket.export_jobs set rendered = true, lease = null, due_at = now() where status = 'RENDERING'`,
  );
  await tx.run(
    `with unfinished as (delete from docket.export_files where status = 'RENDERING' returning id)
     update docket.print_states set status = 'HELD', hold_reason = $1, file_id = null, changed_at = now()
     where status in ('WAITING', 'HELD') or file_id = any(array(select id from unfinished))`,
    [DOUBT],
  );
  const files = await tx.rows<{ job_id: string }>(
    `update docket.export_files set status = 'UNCERTAIN', last_error = $1, due_at = null, lease = null
     where status in ('QUEUED', 'SENDING', 'FAILED') returning job_id`,
    [DOUBT],
  );
  for (const jobId of new Set(files.map((file) => file.job_id))) await reviewJob(tx, jobId);
  for (const topic of [TOPICS.letters, TOPICS.files]) await announce(tx, topic, null);
}
