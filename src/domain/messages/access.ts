import { hashSecret } from '../../support/secrets.js';
import { demand, type Actor, type Filer } from '../access/actor.js';
import type { Message } from './message.js';

/** Names a filer as a message's owner, the same from one sign-in to the next, without showing their address. */
export function ownerFor({ companyNumber, email }: Filer): string {
  return hashSecret(`${companyNumber} ${email.toLowerCase()}`);
}

/** Staff see every message; a filer or a filing key sees only the confirmations of its own filings. */
export function mayRead({ permissions, filer, kind, id }: Actor, { owner }: Message): boolean {
  if (permissions.has('MESSAGES_READ')) return true;
  return kind === 'key' ? owner === id : filer !== undefined && owner === ownerFor(filer);
}

/** Turns away a caller who could own no message. */
export function demandSomeMessages(actor: Actor): void {
  if (!actor.filer) demand(actor, 'MESSAGES_READ', 'REPORTS_FILE');
}
