import { Denied } from '../../support/errors.js';
import { allPermissions, type Permission, type Role } from './permissions.js';

/** Someone signed in with Companies House, for one company. */
export interface Filer {
  /** Of the sign-in: announce it on the access topic when that ends. */
  id: string;
  companyNumber: string;
  email: string;
}

/** Whoever is asking. A browser can hold a staff session and a filer's at once. */
export interface Actor {
  kind: 'anonymous' | 'key' | 'staff' | 'system';
  /** Stable across sign-ins. */
  id: string;
  name: string;
  permissions: ReadonlySet<Permission>;
  /** The record tables that a key is limited to. */
  tables?: string[];
  session?: { id: string; role: Role; expiresAt: Date };
  filer?: Filer;
}

/** Announced with the ids of keys and sessions that have just ended. */
export const ACCESS_TOPIC = 'access';

export const anonymous: Actor = { kind: 'anonymous', id: 'anonymous', name: 'Anonymous', permissions: new Set() };

export const systemActor = (name: string): Actor => ({
  kind: 'system',
  id: 'system',
  name,
  permissions: new Set(allPermissions),
});

/** Passes if the actor has any one of the permissions. */
export function demand(actor: Actor, ...permissions: Permission[]): void {
  if (permissions.some((permission) => actor.permissions.has(permission))) return;
  const need = `This needs the ${permissions.join(' or ')} permission`;
  if (actor.kind !== 'anonymous' || actor.filer) throw new Denied('FORBIDDEN', need);
  throw new Denied('UNAUTHENTICATED', `${need}: send "Authorization: Bearer <key>" or sign in`);
}
