import { setTimeout } from 'node:timers/promises';
import { SingleFlight } from '../support/single-flight.js';
import type { ChangedIds, ChangeFeed } from './change-feed.js';
import { Subscriber } from './subscriber.js';

const RETRY_MS = 1000;
const MAX_CHANGED = 2000;

/** Follows one topic for all of this process's subscribers, reading each changed item once. */
export class Follower<Item> {
  private readonly subscribers = new Set<Subscriber<Item>>();
  private newcomers = new Set<Subscriber<Item>>();
  private changed: Set<string> | null = new Set();
  private readonly refresh = new SingleFlight(() => this.tellSubscribers());

  /** `find` should be a loader, so that many items cost one statement. */
  constructor(
    feed: ChangeFeed,
    topic: string,
    private readonly find: (id: string) => Promise<Item | null>,
  ) {
    feed.on(topic, (ids) => this.note(ids));
  }

  get size(): number {
    return this.subscribers.size;
  }

  /** With an id: its current state, then each change. Without: changes to any item. */
  follow(id?: string | null, maySee: (item: Item) => boolean = () => true): Subscriber<Item> {
    const subscriber: Subscriber<Item> = new Subscriber(id ?? undefined, maySee, () =>
      this.subscribers.delete(subscriber),
    );
    this.subscribers.add(subscriber);
    if (subscriber.id !== undefined) {
      this.newcomers.add(subscriber);
      void this.refresh.run();
    }
    return subscriber;
  }

  private note(ids: ChangedIds): void {
    if (this.subscribers.size === 0) return;
    if (!ids || (this.changed?.size ?? 0) > MAX_CHANGED) this.changed = null;
    else for (const id of ids) this.changed?.add(id);
    void this.refresh.run();
  }

  private async tellSubscribers(): Promise<void> {
    const { changed, newcomers } = this;
    this.changed = new Set();
    this.newcomers = new Set();
    const reads = new Map<string, Promise<Item | null>>();
    const read = (id: string): Promise<Item | null> => {
      const item = reads.get(id) ?? this.find(id);
      reads.set(id, item);
      return item;
    };

    const tell = async (subscriber: Subscriber<Item>): Promise<void> => {
      const { id, maySee } = subscriber;
      if (id !== undefined) {
        if (changed && !changed.has(id) && !changed.has(id.toLowerCase()) && !newcomers.has(subscriber)) return;
        const item = await read(id);
        return subscriber.tell(id, item && maySee(item) ? item : null, !changed);
      }
      if (!changed) return subscriber.resync();
      const ids = [...changed];
      const items = await Promise.all(ids.map(read));
      if (items.includes(null)) return subscriber.resync();
      items.forEach((item, index) => item && maySee(item) && subscriber.tell(ids[index] ?? null, item, false));
    };

    const outcomes = await Promise.allSettled([...this.subscribers].map(tell));
    if (outcomes.some(({ status }) => status === 'rejected')) {
      await setTimeout(RETRY_MS, undefined, { ref: false });
      this.note(null);
    }
  }
}
