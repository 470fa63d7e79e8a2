import { setTimeout } from 'node:timers/promises';

/** For state that sends no signal: repeats the check until it stops throwing, and returns what it gave. */
export async function eventually(check, timeoutMs = 90_000) {
  const deadline = Date.now() + timeoutMs;
  for (let wait = 10; ; wait = Math.min(wait * 1.5, 250)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(wait);
    }
  }
}
