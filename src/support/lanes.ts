/** Claims and handles one batch. It calls `onMore` as soon as it knows that more may be waiting, and returns the same news. */
type Batch = (onMore: () => void) => Promise<boolean>;

/**
 * Runs batches until the work is done or the signal aborts: one when little is due, and several side by side when much
 * is. A failure is reported once every lane has ended.
 */
export async function drain({ lanes, signal }: { lanes: number; signal: AbortSignal }, batch: Batch): Promise<void> {
  const running = new Set<Promise<void>>();
  const failures: unknown[] = [];

  async function work(): Promise<void> {
    for (let more = true; more && !signal.aborted && failures.length === 0;) more = await batch(widen);
  }

  function widen(): void {
    if (running.size >= lanes) return;
    const lane: Promise<void> = work()
      .catch((error: unknown) => void failures.push(error))
      .finally(() => running.delete(lane));
    running.add(lane);
  }

  widen();
  while (running.size > 0) await Promise.all(running);
  if (failures.length > 0) throw failures[0];
}
