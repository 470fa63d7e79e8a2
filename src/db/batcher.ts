import { setImmediate as endOfTurn } from 'node:timers/promises';
import { sqlStateOf } from '../support/errors.js';

export interface BatcherOptions<Input, Output> {
  /** One statement for all the inputs, giving one output each, in order. */
  run: (inputs: Input[]) => Promise<Output[]>;
  sizeOf?: (input: Input) => number;
  maxRows?: number;
  maxBytes?: number;
  /** How many statements may be in flight. With more than one, batches can finish out of order. */
  lanes?: number;
}

interface Waiter<Input, Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

/** Fewer rows are not worth a statement of their own while there is another to join. */
const SMALLEST_SHARE = 16;

/** Shares one statement among the requests that arrive together, or while another is in flight. None waits for company. */
export class Batcher<Input, Output> {
  private readonly waiting: Waiter<Input, Output>[] = [];
  private busyLanes = 0;

  constructor(private readonly options: BatcherOptions<Input, Output>) {}

  add(input: Input): Promise<Output> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ input, resolve, reject });
      if (this.hasWorkFor(this.busyLanes + 1)) void this.drain();
    });
  }

  private hasWorkFor(lanes: number): boolean {
    return lanes <= (this.options.lanes ?? 1) && this.waiting.length >= (lanes === 1 ? 1 : SMALLEST_SHARE);
  }

  private async drain(): Promise<void> {
    // By the end of a turn, Node has read every request that had arrived.
    if (++this.busyLanes === 1) await endOfTurn();
    for (let answered = 0; this.hasWorkFor(this.busyLanes);) {
      const batch = this.takeBatch(answered);
      await this.send(batch);
      answered = batch.length;
    }
    this.busyLanes--;
  }

  /** It takes about half of all the callers, so that Postgres works for one half while Node answers the other. */
  private takeBatch(answered: number): Waiter<Input, Output>[] {
    const { sizeOf, maxRows = 500, maxBytes = 4_000_000 } = this.options;
    const rows = Math.min(maxRows, Math.max(SMALLEST_SHARE, (this.waiting.length + answered) / 2));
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
      // In this order, the next statement is on its way before Node turns to writing these answers.
      const nextBatchMayGo = endOfTurn();
      setImmediate(() => batch.forEach(({ resolve }, index) => resolve(outputs[index] as Output)));
      await nextBatchMayGo;
    } catch (error) {
      // Only a reported rollback makes a second try safe: after a lost connection the batch may have committed.
      if (batch.length > 1 && sqlStateOf(error)) await Promise.all(batch.map((waiter) => this.send([waiter])));
      else for (const { reject } of batch) reject(error);
    }
  }
}
