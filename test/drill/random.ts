import { hash } from 'node:crypto';

/** The same seed gives the same choices. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + (hash('sha256', `${this.seed} ${this.drawn++}`, 'buffer').readUInt32BE() % (high - low + 1));
  }

  oneIn(times: number): boolean {
    return this.between(1, times) === 1;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }

  /** Choices of its own, for something that runs at its own pace. */
  fork(): Random {
    return new Random(`${this.seed} ${this.drawn++}`);
  }
}
