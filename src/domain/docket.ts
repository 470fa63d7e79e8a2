import type { Access } from './access/index.js';
import type { Core } from './area.js';
import type { BrokerOutbox } from './broker/outbox.js';
import type { Messages } from './messages/index.js';
import type { Operations } from './operations/index.js';
import type { Plans } from './plans/index.js';
import type { Printing } from './printing/index.js';
import type { Records } from './records/index.js';
import type { Reports } from './reports/index.js';
import type { Retention } from './retention/index.js';

/** All that the adapters (GraphQL, REST, jobs, pages and the command line) can reach. */
export interface Docket extends Core {
  access: Access;
  outbox: BrokerOutbox;
  operations: Operations;
  printing: Printing;
  records: Records;
  retention: Retention;
  messages: Messages;
  reports: Reports;
  plans: Plans;
  close(): Promise<void>;
}
