import { sqlStateOf } from '../support/errors.js';

export interface BatcherOptions<Input, Output> {
  /** One statement for all the inputs, giving one output each, in order. */
  run: (inputs: Input[]) => Promise<Output[]>;
  sizeOf?: (input: Input) => number;
  maxRows?: number;
  maxBytes?: number;
}

interface Waiter<Input, Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

const SMALLEST_HALF = 16;

/** Shares one statement among the requests that arrive while another is in flight. A lone request never waits. */
export class Batcher<Input, Output> {
  private readonly waiting: Waiter<Input, Output>[] = [];
  private busy = false;

  constructor(private readonly options: BatcherOptions<Input, Output>) {}

  add(input: Input): Promise<Output> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ input, resolve, reject });
      if (!this.busy) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.busy = true;
    for (let answered = 0; this.waiting.length > 0;) {
      const batch = this.takeBatch(answered);
      await this.send(batch);
      answered = batch.length;
    }
    this.busy = false;
  }

  /** It takes about half of all the callers, so that Postgres works for one half while Node answers the other. */
  private takeBatch(answered: number): Waiter<Input, Output>[] {
    const { sizeOf, maxRows = 500, maxBytes = 4_000_000 } = this.options;
    const rows = Math.min(maxRows, Math.max(SMALLEST_HALF, (this.waiting.length + answered) / 2));
    let bytes = 0;
    const end = this.waiting.findIndex(({ input }, index) => {
      bytes += sizeOf?.(input) ?? 0;
      return index > 0 && (index >= rows || bytes > maxBytes);
    });
    return this.waiting.splice(0, end === -1 ? Infinity : end);
  }

  private async send(batch: Waiter<Input, Output>[]): Promise<void> {
    try {
      const outputs = await this.options.run(batch.map(({ input }) => input));
      const answer = (): void => batch.forEach(({ resolve }, index) => resolve(outputs[index] as Output));
      // The next statement should be on its way before Node turns to writing these answers.
      if (this.waiting.length > 0) setImmediate(answer);
      else answer();
    } catch (error) {
      // Only a reported rollback makes a second try safe: after a lost connection the batch may have committed.
      if (batch.length > 1 && sqlStateOf(error)) await Promise.all(batch.map((waiter) => this.send([waiter])));
      else for (const { reject } of batch) reject(error);
    }
  }
}
