import type { Route } from '../gateways/amqp/topology.js';

/** A poll for due rows. Runs can overlap across instances and repeat, so a job must claim what it works on. */
export interface Job {
  /** Also what `nudge` takes. */
  name: string;
  description: string;
  /** A cron expression in TIME_ZONE, or a number of seconds between runs. A missed run is made up. */
  schedule: string | number;
  /** It sends or deletes something, so it stays paused after a restore. */
  irreversible?: boolean;
  /** The signal aborts at shutdown, and when the job is paused or put on hold. */
  run(signal: AbortSignal): Promise<unknown>;
}

export interface Rejection {
  /** Position in the batch. */
  index: number;
  verdict: 'invalid' | 'deadLetter';
  reason: string;
}

/** Takes a queue's messages in order and in batches, in one process at a time. */
export interface Consumer<Item = unknown> {
  source: Route & { queue: string };
  invalid: Route;
  deadLetter: Route;
  /** Further routes to declare. */
  alsoDeclare?: Route[];
  /** Throws a `Refusal` for an invalid message. */
  parse(body: string): Item;
  /** Must commit before it resolves, and be idempotent. */
  handle(items: Item[]): Promise<Rejection[] | void>;
}
