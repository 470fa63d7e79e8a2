import { readFeedback } from '../../../src/domain/printing/feedback.js';
import { FEEDBACK, PRINTER } from '../../../src/domain/printing/topology.js';
import { Broker } from '../../../src/gateways/amqp/broker.js';
import { declare } from '../../../src/gateways/amqp/topology.js';
import { cancel, request } from '../../printing/samples.js';
import { insist, PAGE_INFO, USER_ERRORS } from '../callers.js';
import { compareArrivals, type Breach, type Due, type Load } from '../guarantees.js';
import type { Random } from '../random.js';
import type { Rig } from '../rig.js';

const SUBMIT = `mutation ($xml: [String!]!) { instructionsSubmit(xml: $xml) { accepted ${USER_ERRORS} } }`;
const UNCERTAIN = `query ($after: String) { exportFiles(status: UNCERTAIN, after: $after) { nodes { id name } ${PAGE_INFO} } }`;
const MARK_DELIVERED = `mutation ($id: ID!) { exportFileMarkDelivered(id: $id) { ${USER_ERRORS} } }`;
/** Long lines make files that a fault can catch half-way. */
const PADDING = 'x'.repeat(400);

/** An upstream service that sends instructions by GraphQL and AMQP, cancels a few, and reads the feedback. */
export class LettersLoad implements Load {
  private readonly letters: { actionId: string; line: string; byAmqp: boolean; cancelled: boolean }[] = [];
  private readonly feedback = new Set<string>();
  private readonly settledByAsking = new Set<string>();
  private readonly broker: Broker;
  private publishing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly rig: Rig,
    private readonly random: Random,
  ) {
    this.broker = new Broker(rig.env.AMQP_URL);
  }

  async step(): Promise<void> {
    const [byAmqp, cancelled] = [this.random.oneIn(2), this.random.oneIn(3)];
    const letters = Array.from({ length: this.random.between(2, 12) }, (_, index) => {
      const { actionId, xml, line } = request({ responseRequired: byAmqp, iac: PADDING });
      return { actionId, xml, line: line.replace('code', PADDING), byAmqp, cancelled: cancelled && index === 0 };
    });
    const send = (xml) => (byAmqp ? this.publish(xml) : insist(() => this.rig.callers.call(SUBMIT, { xml })));
    await send(letters.map(({ xml }) => xml));
    if (cancelled) await send([cancel(letters[0].actionId)]);
    this.letters.push(...letters);
  }

  async check(): Promise<Breach[]> {
    await Promise.all([this.readFeedback(), this.settleUncertainFiles()]);
    const told = (actionId, outcome) => this.feedback.has(`${actionId} ${outcome}`);
    const dueOf = ({ actionId, cancelled }): Due => {
      if (told(actionId, 'CANCELLATION_COMPLETED')) return 'never';
      return !cancelled || told(actionId, 'CANCELLATION_FAILED') ? 'once' : 'at most once';
    };
    const unanswered = this.letters
      .filter((one) => (one.byAmqp && !told(one.actionId, 'REQUEST_ACCEPTED')) || dueOf(one) === 'at most once')
      .map(({ actionId }): Breach => ({ guarantee: 'write lost', detail: `no feedback for ${actionId}` }));
    const due = new Map(this.letters.map((letter) => [letter.line, dueOf(letter)]));
    return [...unanswered, ...compareArrivals('letter', due, this.rig.printer.lines('BSNOT_139'))];
  }

  counts() {
    return { instructions: this.letters.length, 'uncertain files': this.settledByAsking.size };
  }

  close(): Promise<void> {
    return this.broker.close();
  }

  private publish(bodies: string[]): Promise<unknown> {
    const messages = bodies.map((body) => ({ route: PRINTER, contentType: 'application/xml', messageId: '', body }));
    return (this.publishing = this.publishing.then(() => insist(() => this.broker.publish(messages))));
  }

  private async readFeedback(): Promise<void> {
    const { channel, close } = await this.broker.open();
    try {
      await declare(channel, FEEDBACK);
      for (let message; (message = await channel.get(FEEDBACK.queue, { noAck: true }));) {
        const { actionId, outcome } = readFeedback(message.content.toString());
        this.feedback.add(`${actionId} ${outcome}`);
      }
    } finally {
      await close();
    }
  }

  /** The one thing left to a person: asking the printer about a file that vanished as it was renamed. */
  private async settleUncertainFiles(): Promise<void> {
    const { callers, printer } = this.rig;
    for (const { id, name } of await callers.all(UNCERTAIN)) {
      if (!printer.has(name)) continue;
      await callers.call(MARK_DELIVERED, { id });
      this.settledByAsking.add(id);
    }
  }
}
