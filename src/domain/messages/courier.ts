import { DateTime } from 'luxon';
import type { Lease } from '../../db/work-queue.js';
import type { NotifyCalls } from '../../gateways/notify/on-demand.js';
import type { Core } from '../area.js';
import type { Contents } from './contents.js';
import { DOUBT_SECONDS, LEASE_SECONDS, type MessageQueue, type QueuedMessage } from './queue.js';
import { accepted, cancelled, held, later, refused, type Verdict } from './verdict.js';

const MAX_LOOK_UP_WAIT_SECONDS = 30 * 60;

/** Takes one step with one leased message: a send, or a look-up of an earlier one, but never both. */
export class Courier {
  private clockDoubted = false;

  constructor(
    private readonly core: Core,
    private readonly notify: NotifyCalls,
    private readonly queue: MessageQueue,
    private readonly contents: Contents,
  ) {}

  /** `askedAt` is from before the claim was made, so the lease is known to last at least as long from then. */
  async handle(lease: Lease<QueuedMessage>, askedAt: number): Promise<Verdict> {
    const { row } = lease;
    if (lease.interrupted) {
      const reason = 'A worker stopped while it had this message';
      return later(DOUBT_SECONDS, { reason, doubt_since: row.doubt_since ?? (await this.firstInterruption(row.id)) });
    }
    if (row.doubt_since) return this.lookUp(row, row.doubt_since);
    return row.cancel_reason ? cancelled(row.cancel_reason) : this.send(lease, askedAt);
  }

  private async send({ row, startedAt }: Lease<QueuedMessage>, askedAt: number): Promise<Verdict> {
    const { production, messages } = this.core.settings;
    const content = await this.contents.of(row.id);
    if (!content?.recipient) return cancelled('The recipient’s data was erased');

    const { recipient, personalisation, untrustedKeys } = content;
    const templateId = row.template_id;
    const latestStart = askedAt + LEASE_SECONDS * 1000 - (messages.notify?.timeoutMs ?? 0);
    const reply = await this.notify.send(
      { reference: row.id, templateId, recipient, personalisation, untrustedKeys },
      () => Date.now() < latestStart,
    );
    if (!reply) return later(0);

    const clockDoubted = this.clockDoubted || row.reason === reply.failure?.text;
    this.clockDoubted = reply.failure?.kind === 'clock';
    if (reply.failure) return refused(reply.failure, { templateId, startedAt, production, clockDoubted });
    return { ...accepted(reply.value, new Date()), spent: true, answered: true };
  }

  private async lookUp(row: QueuedMessage, doubtSince: Date): Promise<Verdict> {
    const { value: notifications, failure } = await this.notify.find(row.id);
    const found = notifications?.find(({ id }) => !row.failed_notify_ids.includes(id));
    if (found) return accepted(found, doubtSince);

    const age = DateTime.now().diff(DateTime.fromJSDate(doubtSince));
    if (age.as('days') >= this.core.settings.messages.notifyRetentionDays) {
      return held('It may have been sent, too long ago for Notify to say');
    }
    if (!failure) return later(0, { doubt_since: null, reason: null });

    // Waiting as long again as the doubt has lasted backs off without using up attempts.
    const seconds = Math.min(Math.max(age.as('seconds'), DOUBT_SECONDS), MAX_LOOK_UP_WAIT_SECONDS);
    const error = `Could not ask whether it was sent: ${failure.text}`;
    return { outcome: { kind: 'postpone', seconds, error, changes: { reason: error } } };
  }

  /** When the earliest of the leases that have just lapsed, one after another, began. */
  private async firstInterruption(id: string): Promise<Date> {
    const attempts = await this.queue.attemptsOf(id);
    const lastSettled = attempts.findLastIndex(({ error }) => error !== attempts.at(-1)?.error);
    return attempts[lastSettled + 1]?.at ?? new Date();
  }
}
