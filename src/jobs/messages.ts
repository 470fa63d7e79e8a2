import type { Docket } from '../domain/docket.js';
import { JOBS } from '../domain/messages/names.js';
import type { Job } from './job.js';

export const messagesJobs = ({ messages }: Docket): Job[] => [
  {
    name: JOBS.send,
    description: 'Send waiting e-mails through Notify',
    schedule: 10,
    irreversible: true,
    run: async (signal) => messages.sender?.run(signal),
  },
  {
    name: JOBS.purge,
    description: 'Delete the recipients and contents of old e-mails',
    schedule: '25 * * * *',
    irreversible: true,
    run: (signal) => messages.contents.purge(signal),
  },
  {
    name: JOBS.tally,
    description: 'Fold the running counts of e-mails',
    schedule: 60,
    run: () => messages.tallies.fold(),
  },
];
