import type { ChangeFeed } from '../../db/change-feed.js';
import { Subscriber } from '../../db/subscriber.js';

const BEAT_MS = 1000;
/** Work becomes overdue, and services go down, without any announcement. */
const IDLE_MS = 30_000;

/** Says that something, anywhere, has changed: at most once a second, and with no database work. */
export class Pulse {
  private readonly subscribers = new Set<Subscriber<Date>>();
  private resting = false;
  private changed = false;
  private readonly idle = setTimeout(() => this.note(), IDLE_MS).unref();

  constructor(changes: ChangeFeed) {
    changes.onAny(() => this.note());
  }

  follow(): Subscriber<Date> {
    const subscriber: Subscriber<Date> = new Subscriber(
      undefined,
      () => true,
      () => this.subscribers.delete(subscriber),
    );
    this.subscribers.add(subscriber);
    return subscriber;
  }

  private note(): void {
    this.changed = this.resting;
    if (this.resting) return;
    for (const subscriber of this.subscribers) subscriber.tell(null, new Date(), false);
    this.idle.refresh();
    this.resting = true;
    setTimeout(() => {
      this.resting = false;
      if (this.changed) this.note();
    }, BEAT_MS).unref();
  }
}
