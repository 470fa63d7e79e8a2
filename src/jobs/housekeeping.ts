import { PUBLISH_JOB } from '../domain/broker/outbox.js';
import type { Docket } from '../domain/docket.js';
import type { Job } from './job.js';

export const housekeepingJobs = ({ access, outbox }: Docket): Job[] => [
  {
    name: PUBLISH_JOB,
    description: 'Publish waiting AMQP messages',
    schedule: 5,
    irreversible: true,
    run: (signal) => outbox.publishDue(signal),
  },
  {
    name: 'access-purge',
    description: 'Delete expired sessions, old audit entries and old idempotency keys',
    schedule: '20 * * * *',
    run: (signal) => access.purge(signal),
  },
];
