/** Runs copies of a task side by side. Unlike Promise.all, it waits for them all before it reports a failure. */
export async function inLanes(count: number, lane: () => Promise<void>): Promise<void> {
  for (const outcome of await Promise.allSettled(Array.from({ length: count }, lane))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}
