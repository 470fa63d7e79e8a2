export interface Change<Item> {
  /** Changes were missed: read any list again. */
  resync: boolean;
  /** Null when the item followed is gone, and on a resync when no one item is followed. */
  item: Item | null;
}

const MAX_WAITING = 500;

/**
 * One subscription's waiting changes: the latest per item, and never more than a fixed number.
 * It is not a generator, because a generator never sees `return()` while it waits.
 */
export class Subscriber<Item> implements AsyncIterableIterator<Change<Item>> {
  private readonly waiting = new Map<string | null, Change<Item>>();
  private wake?: () => void;
  private ended = false;

  constructor(
    readonly id: string | undefined,
    readonly maySee: (item: Item) => boolean,
    private readonly onEnd: () => void,
  ) {}

  tell(id: string | null, item: Item | null, resync: boolean): void {
    if (this.waiting.size >= MAX_WAITING) this.resync();
    this.waiting.set(id, { item, resync: resync || this.waiting.get(id)?.resync === true });
    this.wake?.();
  }

  resync(): void {
    this.waiting.clear();
    this.tell(null, null, true);
  }

  async next(): Promise<IteratorResult<Change<Item>>> {
    while (!this.ended) {
      for (const [id, value] of this.waiting) {
        this.waiting.delete(id);
        return { value, done: false };
      }
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    return { value: undefined, done: true };
  }

  return(): Promise<IteratorResult<Change<Item>>> {
    this.ended = true;
    this.onEnd();
    this.wake?.();
    return this.next();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
