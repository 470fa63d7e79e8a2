import { DateTime } from 'luxon';
import { inBatches } from '../../db/in-batches.js';
import type { Transaction } from '../../db/sql.js';
import type { BrokerOutbox } from '../broker/outbox.js';
import { writeFeedback } from './feedback.js';
import { EVENTS, FEEDBACK } from './topology.js';

const SITUATIONS = {
  REQUEST_ACCEPTED: 'Stored',
  REQUEST_COMPLETED: 'Sent',
  CANCELLATION_COMPLETED: 'Cancelled',
  CANCELLATION_FAILED: 'Cancelled',
} as const;

export interface Answer {
  actionId: string;
  outcome: keyof typeof SITUATIONS;
}

/** What printing says over AMQP, once the transaction commits. Without a broker there is nobody to tell. */
export class Notices {
  constructor(
    private readonly outbox: BrokerOutbox,
    private readonly timeZone: string,
  ) {}

  async answer(tx: Transaction, answers: Answer[]): Promise<void> {
    if (!this.outbox.broker) return;
    const time = DateTime.now().setZone(this.timeZone).toFormat('dd/MM/yyyy HH:mm');
    const messages = answers.map(({ actionId, outcome }) => ({
      contentType: 'text/xml',
      messageId: `${actionId}:${outcome}`,
      body: writeFeedback({ actionId, outcome, situation: `ActionExport ${SITUATIONS[outcome]}: ${time}` }),
    }));
    await this.outbox.add(tx, FEEDBACK, messages);
  }

  async lettersSent(tx: Transaction, fileId: string): Promise<void> {
    if (!this.outbox.broker) return;
    await tx.run(
      `declare sent no scroll cursor for
       select action_id as "actionId", 'REQUEST_COMPLETED' as outcome
       from docket.print_states join docket.print_requests on id = request_id
       where file_id = $1 and wants_feedback order by request_id`,
      [fileId],
    );
    await inBatches(async (limit) => {
      const answers = await tx.rows<Answer>(`fetch ${limit} from sent`);
      await this.answer(tx, answers);
      return answers.length;
    });
    await tx.run('close sent');
  }

  async filePrinted(tx: Transaction, name: string): Promise<void> {
    if (this.outbox.broker)
      await this.outbox.add(tx, EVENTS, [{ contentType: 'text/plain', body: `Printed file ${name}` }]);
  }
}
