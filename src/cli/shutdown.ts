import type { Teardown } from '../local/teardown.js';

const DEADLINE_MS = 30_000;
/** One Ctrl-C arrives twice under npm: from the terminal, and from npm itself. */
const ECHO_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function stopRequested(): Promise<void> {
  return new Promise((resolve) => SIGNALS.forEach((signal) => process.on(signal, () => resolve())));
}

/** Lets work in hand finish, until the deadline or a second Ctrl-C. Leaving early is safe: it is the same as a crash. */
export async function shutDown(teardown: Teardown): Promise<void> {
  function giveUp(): never {
    console.error('Stopped before all work had finished. The next start picks it up.');
    process.exit(1);
  }
  setTimeout(giveUp, DEADLINE_MS);
  setTimeout(() => process.on('SIGINT', giveUp), ECHO_MS);
  await teardown.run();
}
