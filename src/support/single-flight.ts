/** Runs one task at a time. Calls that arrive meanwhile become a single further run. The task must not throw. */
export class SingleFlight {
  private flight?: Promise<void>;
  private wanted = false;

  constructor(private readonly task: () => Promise<void>) {}

  get running(): boolean {
    return this.flight !== undefined;
  }

  run(): Promise<void> {
    this.wanted = true;
    return (this.flight ??= this.repeatWhileWanted());
  }

  async idle(): Promise<void> {
    await this.flight;
  }

  private async repeatWhileWanted(): Promise<void> {
    do {
      this.wanted = false;
      await this.task();
    } while (this.wanted);
    this.flight = undefined;
  }
}
