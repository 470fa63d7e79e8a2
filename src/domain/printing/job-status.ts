import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { TOPICS } from './names.js';

/** Sets a job's status from those of its files. The lock makes the last of several concurrent callers see them all. */
export async function reviewJob(tx: Transaction, jobId: string): Promise<void> {
  await tx.run('select from docket.export_jobs where id = $1 for no key update', [jobId]);
  await tx.run(
    `update docket.export_jobs job
     set status = case when unsent then 'SENDING' when stuck then 'FAILED' else 'SUCCEEDED' end,
         finished_at = case when unsent then null else now() end
     from (select bool_or(due_at is not null) as unsent, bool_or(status <> 'SUCCEEDED') as stuck
           from docket.export_files where job_id = $1) files
     where id = $1 and job.status <> 'RENDERING'`,
    [jobId],
  );
  await announce(tx, TOPICS.jobs, [jobId]);
}
