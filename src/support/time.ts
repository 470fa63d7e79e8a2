import { setTimeout } from 'node:timers/promises';

/** Waits, but ends early and quietly when the signal aborts. */
export async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => undefined);
}

export async function withDeadline<Result>(work: Promise<Result>, milliseconds: number): Promise<Result> {
  const finished = new AbortController();
  const deadline = setTimeout(milliseconds, undefined, { signal: finished.signal }).then(() => {
    throw new Error(`No answer within ${milliseconds / 1000} s`);
  });
  return Promise.race([work, deadline]).finally(() => finished.abort());
}
