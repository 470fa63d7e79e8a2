import { Denied, Refusal } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Area, Holding } from '../area.js';

function tidyAddress(email: string): string {
  const address = email.trim().toLowerCase();
  if (address.length <= 320 && /^[^\s@]+@[^\s@]+$/.test(address)) return address;
  throw Refusal.because('INVALID', 'Enter one e-mail address', ['email']);
}

function demandEveryTable({ tables }: Actor): void {
  if (tables) throw new Denied('FORBIDDEN', 'Erasure covers every table, and this key is limited to some');
}

/** Finds and erases what is held about one person, in every area. */
export class Erasure {
  constructor(private readonly areas: Area[]) {}

  async holdings(actor: Actor, email: string): Promise<Holding[]> {
    demandEveryTable(actor);
    const address = tidyAddress(email);
    const found = await Promise.all(this.areas.map(async (area) => (await area.holdings?.(address)) ?? []));
    return found.flat().filter(({ count }) => count > 0);
  }

  /** Returns what remains. It is safe to repeat after a failure. */
  async erase(actor: Actor, email: string): Promise<Holding[]> {
    demandEveryTable(actor);
    const address = tidyAddress(email);
    // Later areas make work for earlier ones, as a case makes a letter, so they go first.
    for (const area of this.areas.toReversed()) await area.erase?.(address);
    return this.holdings(actor, address);
  }
}
