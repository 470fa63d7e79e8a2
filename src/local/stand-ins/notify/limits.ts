import { NotifyError } from './errors.js';

const MS_PER_MINUTE = 60_000;
const MS_PER_DAY = 86_400_000;

/** Notify's limits: a bucket holding a third of a minute's sends, and a count per UTC day. */
export class Limits {
  private tokens = Infinity;
  private filledAt = 0;
  private day = 0;
  private sentToday = 0;

  constructor(private readonly allowed: { perMinute: number; perDay: number }) {}

  /** Every send spends a token, even one that turns out to be invalid. */
  check(nowMs: number): void {
    const { perMinute, perDay } = this.allowed;
    const refill = (Math.max(0, nowMs - this.filledAt) * perMinute) / MS_PER_MINUTE;
    this.tokens = Math.min(Math.ceil(perMinute / 3), this.tokens + refill);
    this.filledAt = nowMs;
    if (this.tokens < 1) {
      const limit = `${perMinute} requests per 60 seconds`;
      throw new NotifyError(429, 'RateLimitError', `Exceeded rate limit for key type LIVE of ${limit}`);
    }
    this.tokens -= 1;

    const day = Math.floor(nowMs / MS_PER_DAY);
    if (day !== this.day) [this.day, this.sentToday] = [day, 0];
    if (this.sentToday >= perDay) {
      const message = `Exceeded send limits (email: ${perDay}) for today`;
      throw new NotifyError(429, 'TooManyRequestsError', message);
    }
  }

  countAccepted(): void {
    this.sentToday += 1;
  }
}
