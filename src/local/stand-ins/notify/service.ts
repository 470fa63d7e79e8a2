import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { authenticate, type Credentials } from './auth.js';
import { type Email, readEmail, type Template } from './email.js';
import { NotifyError } from './errors.js';
import { Limits } from './limits.js';
import { Receipts } from './receipts.js';

/** May be changed while the stand-in runs. */
export interface Behaviour {
  perMinute: number;
  perDay: number;
  /** How long each reply takes. */
  latencyMs: number;
  /** How long after acceptance an e-mail is delivered; null for never. */
  deliveryMs: number | null;
  /** How far Notify's clock is ahead of this machine's. */
  clockAheadMs: number;
  /** How many e-mails it remembers. */
  kept: number;
}

const PAGE_SIZE = 250;
const SMOKE_TEST_ADDRESS = /^simulate-delivered(-[23])?@notifications\.service\.gov\.uk$/;

/** What Notify knows and does, apart from HTTP. */
export class NotifyService {
  readonly key: Credentials = { serviceId: randomUUID(), secret: randomUUID() };
  readonly receipts = new Receipts(randomBytes(24).toString('base64url'));
  /** Any id that is not here is accepted, and lists its personalisation. Null means not found. */
  readonly templates = new Map<string, Template | null>();
  readonly emails: Email[] = [];
  private readonly byReference = new Map<string | null, Email[]>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly limits: Limits;

  constructor(readonly behaviour: Behaviour) {
    this.limits = new Limits(behaviour);
  }

  authenticate(header: string | undefined): void {
    authenticate(header, this.key, this.now());
  }

  accept(json: string): Email {
    this.limits.check(this.now());
    const email = readEmail(json, this.templates);
    if (SMOKE_TEST_ADDRESS.test(email.to)) return email;

    this.limits.countAccepted();
    this.emails.push(email);
    this.byReference.set(email.reference, [email, ...this.withReference(email.reference)]);
    if (this.emails.length > this.behaviour.kept) this.byReference.delete(this.emails.shift()?.reference ?? null);
    this.events.emit('accepted');
    const { deliveryMs } = this.behaviour;
    if (deliveryMs !== null) setTimeout(() => void this.receipts.complete(email), deliveryMs).unref();
    return email;
  }

  get(id: string): Email {
    const email = this.emails.find((candidate) => candidate.id === id);
    if (!email) throw new NotifyError(404, 'NoResultFound', 'No result found');
    return email;
  }

  /** One page, newest first. */
  list(reference: string | null, olderThan: string | null): Email[] {
    const all = reference === null ? this.emails.toReversed() : this.withReference(reference);
    const start = all.findIndex(({ id }) => id === olderThan) + 1;
    return all.slice(start, start + PAGE_SIZE);
  }

  /** Waits until `count` e-mails have been accepted in all, or to one address. */
  async waitForEmails(count: number, to?: string): Promise<Email[]> {
    for (;;) {
      const matching = to ? this.emails.filter((email) => email.to === to) : this.emails;
      if (matching.length >= count) return matching;
      await once(this.events, 'accepted');
    }
  }

  private withReference(reference: string | null): Email[] {
    return this.byReference.get(reference) ?? [];
  }

  private now(): number {
    return Date.now() + this.behaviour.clockAheadMs;
  }
}
