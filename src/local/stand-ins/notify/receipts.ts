import { setTimeout as delay } from 'node:timers/promises';
import type { Email } from './email.js';
import { asReceipt } from './wire.js';

const TIMEOUT_MS = 5000;
const RETRIES = 5;
/** Notify leaves five minutes, which is too long to watch. */
const RETRY_AFTER_MS = 2000;

const SIMULATED_FAILURES: Record<string, string> = {
  'temp-fail@simulator.notify': 'temporary-failure',
  'perm-fail@simulator.notify': 'permanent-failure',
};

/** Ends each e-mail's journey and reports the result to the callback URL, if there is one. */
export class Receipts {
  url: string | undefined;
  private stopped = false;

  constructor(readonly token: string) {}

  async complete(email: Email, status = SIMULATED_FAILURES[email.to] ?? 'delivered'): Promise<void> {
    email.status = status;
    email.completedAt = new Date();
    for (let retry = 0; retry <= RETRIES && this.url && !this.stopped; retry++) {
      if (await this.post(this.url, email)) return;
      await delay(RETRY_AFTER_MS, undefined, { ref: false });
    }
  }

  stop(): void {
    this.stopped = true;
  }

  /** False when Notify would try again: on a network error, a 429 or a 5xx. */
  private async post(url: string, email: Email): Promise<boolean> {
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
        body: JSON.stringify(asReceipt(email)),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      await response.body?.cancel();
      return response.status !== 429 && response.status < 500;
    } catch {
      return false;
    }
  }
}
