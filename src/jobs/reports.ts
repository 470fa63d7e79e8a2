import type { Docket } from '../domain/docket.js';
import type { Job } from './job.js';

export const reportsJobs = ({ reports }: Docket): Job[] => [
  {
    name: 'reports-purge',
    description: "Delete expired filing sessions and drafts, and old reports' filer addresses",
    schedule: '*/10 * * * *',
    irreversible: true,
    run: (signal) => reports.purge(signal),
  },
];
