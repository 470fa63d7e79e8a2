/** A way to make the stand-in misbehave. */
export interface Fault {
  /** Which calls it affects; sends by default. */
  on?: 'send' | 'look-up';
  /** Only sends to this address. */
  to?: string;
  /** How many calls it affects; one by default. */
  times?: number;
  /** Takes the e-mail first, so that only the reply goes wrong. */
  accept?: boolean;
  /** Runs before the reply, which waits for it. */
  before?: () => Promise<unknown>;
  /** In place of the usual reply. An error with no message has an HTML body, like a proxy's. */
  reply?: 'reset' | 'silence' | { status: number; type?: string; message?: string };
}

export class Faults {
  private readonly remaining = new Map<Fault, number>();

  /** Returns a function that removes the fault. */
  add(fault: Fault): () => void {
    this.remaining.set(fault, fault.times ?? 1);
    return () => void this.remaining.delete(fault);
  }

  clear(): void {
    this.remaining.clear();
  }

  /** Uses up the first fault that applies to a call. */
  take(call: 'send' | 'look-up', requestBody: string): Fault | undefined {
    for (const [fault, times] of this.remaining) {
      if (times < 1 || (fault.on ?? 'send') !== call) continue;
      if (fault.to && !requestBody.includes(JSON.stringify(fault.to))) continue;
      this.remaining.set(fault, times - 1);
      return fault;
    }
    return undefined;
  }
}
