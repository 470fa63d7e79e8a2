/** A slow read is given this many times its own length to rest, so that open consoles cannot swamp a busy server. */
const REST_FACTOR = 4;
const MAX_REST_MS = 10_000;

/** Turns any number of requests for a read into one at a time, with a rest between, and always one after the last. */
export class Pacer {
  private wanted = false;
  private running = false;
  private endRest?: () => void;
  private urgent = false;

  constructor(
    private readonly read: () => Promise<void>,
    private readonly restMs: number,
  ) {}

  soon(): void {
    this.wanted = true;
    if (!this.running) void this.run();
  }

  now(): void {
    this.urgent = true;
    this.endRest?.();
    this.soon();
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.wanted) {
      this.wanted = this.urgent = false;
      const start = performance.now();
      await this.read();
      const rest = Math.max(this.restMs, Math.min(REST_FACTOR * (performance.now() - start), MAX_REST_MS));
      if (!this.urgent) await new Promise<void>((resolve) => setTimeout((this.endRest = resolve), rest));
    }
    this.running = false;
  }
}
