import { secondsToWait, WorkQueue, type WorkQueueOptions } from '../../../db/work-queue.js';
import type { Id } from '../../../db/change-feed.js';
import type { Context } from '../context.js';

const BACK_OFF = { firstSeconds: 5, maxSeconds: 3600 };
/** No action needs more calls than this in a row, so a lease outlasts its slowest honest holder. */
const TIMEOUTS_PER_LEASE = 6;
const MIN_LEASE_SECONDS = 10;

export const backOffSeconds = (attempts: number): number => secondsToWait(BACK_OFF, attempts);

/** A queue of rows that each lead to calls on the survey services. */
export function upstreamQueue<Row extends { id: Id }>(
  { db, settings }: Context,
  options: Pick<WorkQueueOptions, 'table' | 'idType'> & Partial<WorkQueueOptions>,
): WorkQueue<Row> {
  const timeoutSeconds = (settings.plans.surveyServices?.timeoutMs ?? 0) / 1000;
  const leaseSeconds = Math.max(TIMEOUTS_PER_LEASE * timeoutSeconds, MIN_LEASE_SECONDS);
  return new WorkQueue(db, { leaseSeconds, backOff: BACK_OFF, quiet: true, ...options });
}

/** Naming each priority lets the index of due actions skip those that are waiting out a back-off. */
export const ANY_PRIORITY = `priority = any('{1,2,3,4,5}')`;
