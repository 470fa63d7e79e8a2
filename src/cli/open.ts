import { userInfo } from 'node:os';
import { openDocket } from '../app.js';
import { systemActor, type Actor } from '../domain/access/actor.js';
import type { Docket } from '../domain/docket.js';
import { settingsForCommand } from '../local/running-instance.js';

/** Gives a command the installation to work on, and the actor to name in the audit log. */
export async function withDocket(work: (docket: Docket, actor: Actor) => Promise<void>): Promise<void> {
  const docket = await openDocket(await settingsForCommand(process.env));
  try {
    await work(docket, systemActor(`Command line (${userName()})`));
  } finally {
    await docket.close();
  }
}

/** A container may run as a user that has only a number. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `user ${process.getuid?.()}`;
  }
}
