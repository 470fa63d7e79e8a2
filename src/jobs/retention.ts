import type { Docket } from '../domain/docket.js';
import { DELETE_JOB } from '../domain/retention/runs.js';
import type { Job } from './job.js';

export function retentionJobs({ retention, settings }: Docket): Job[] {
  const deletion: Job[] = [
    {
      name: 'retention',
      description: 'Queue a run of every retention rule',
      schedule: settings.retention.schedule,
      run: () => retention.runs.queue('SCHEDULE'),
    },
    {
      name: DELETE_JOB,
      description: 'Carry out queued retention runs, deleting expired records',
      schedule: 10,
      irreversible: true,
      run: (signal) => retention.runner.finishRuns(signal),
    },
  ];
  const holidays: Job = {
    name: 'bank-holidays',
    description: 'Fetch bank holidays from GOV.UK',
    schedule: settings.retention.holidays.schedule,
    run: () => retention.holidays.refresh(),
  };
  const purge: Job = {
    name: 'retention-purge',
    description: 'Delete the record of old retention runs',
    schedule: '40 3 * * *',
    run: (signal) => retention.runs.purge(signal),
  };
  return [...(retention.hasRules ? deletion : []), ...(retention.countsBusinessDays ? [holidays] : []), purge];
}
