import { describeError } from '../support/errors.js';

/** What must be stopped, in the reverse of the order in which it started. */
export class Teardown {
  private readonly steps: (() => Promise<void>)[] = [];

  add(step: () => Promise<void>): void {
    this.steps.push(step);
  }

  /** A step that fails is reported, and the rest still run. */
  async run(): Promise<void> {
    for (let step; (step = this.steps.pop());) {
      await step().catch((error: unknown) => console.error(`While stopping: ${describeError(error)}`));
    }
  }
}
