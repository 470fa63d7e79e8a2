import type { Settings } from '../../config/index.js';
import { Denied, Refusal } from '../../support/errors.js';
import { demand, type Actor, type Filer } from '../access/actor.js';
import type { Report } from './report.js';

export function signedInFor(actor: Actor, companyNumber: string): Filer | undefined {
  return actor.filer?.companyNumber === companyNumber ? actor.filer : undefined;
}

/** Names whoever files for a company, the same from one sign-in to the next. */
export function filerOf(actor: Actor, companyNumber: string): string {
  const filer = signedInFor(actor, companyNumber);
  return filer ? filerWithEmail(filer.email) : actor.id;
}

export function filerWithEmail(email: string): string {
  return `filer:${email.toLowerCase()}`;
}

export function demandToFile(actor: Actor, companyNumber: string): void {
  if (signedInFor(actor, companyNumber) || actor.permissions.has('REPORTS_FILE')) return;
  if (actor.filer) throw new Denied('FORBIDDEN', 'You are signed in for another company');
  demand(actor, 'REPORTS_FILE');
}

export function maySee(actor: Actor, report: Report): boolean {
  return !report.archivedAt || isStaff(actor);
}

export function maySeeConfirmation(actor: Actor, report: Report): boolean {
  return isFilerOf(actor, report) || isStaff(actor);
}

export function maySeeFilerEmail(actor: Actor, report: Report): boolean {
  return isFilerOf(actor, report) || actor.permissions.has('PERSONAL_DATA_READ');
}

export function isStaff({ permissions }: Actor): boolean {
  return permissions.has('REPORTS_READ') || permissions.has('REPORTS_MANAGE');
}

function isFilerOf(actor: Actor, report: Report): boolean {
  return report.filer === filerOf(actor, report.companyNumber);
}

export function demandOpen({ reports }: Settings): void {
  if (reports.maintenance) throw Refusal.because('UNAVAILABLE', 'Filing is closed for maintenance. Try again later');
}
