import { announce } from '../../db/change-feed.js';
import { StaffSessionEntity } from '../../entities/access.js';
import { Denied } from '../../support/errors.js';
import { createSecret, hashSecret } from '../../support/secrets.js';
import type { Core } from '../area.js';
import { ACCESS_TOPIC, type Actor } from './actor.js';
import type { AuditLog } from './audit-log.js';
import { Role, rolePermissions } from './permissions.js';

export interface StaffMember {
  subject: string;
  name: string;
  role: Role | undefined;
}

export interface SessionCookie {
  secret: string;
  expiresAt: Date;
}

const LINK_MINUTES = 60;

export class StaffSessions {
  constructor(
    private readonly core: Core,
    private readonly audit: AuditLog,
  ) {}

  /** A link that signs one browser in to the console as an admin, once. */
  async createLink(): Promise<string> {
    const secret = createSecret();
    await this.core.db.run('insert into docket.sign_in_links values ($1, now() + make_interval(mins => $2))', [
      hashSecret(secret),
      LINK_MINUTES,
    ]);
    return `${this.core.settings.server.publicUrl}/admin/sign-in?token=${secret}`;
  }

  /** Null if the link is unknown, used or expired. */
  async redeemLink(secret: string): Promise<SessionCookie | null> {
    const redeemed = await this.core.db.run(
      'delete from docket.sign_in_links where secret_hash = $1 and expires_at > now()',
      [hashSecret(secret)],
    );
    return redeemed ? this.open({ subject: 'sign-in-link', name: 'Admin (sign-in link)', role: Role.ADMIN }) : null;
  }

  /** Every attempt is logged. Someone with no role is denied, and gets no session. */
  open({ subject, name, role }: StaffMember): Promise<SessionCookie> {
    const actor: Actor = { kind: 'staff', id: `staff:${subject}`, name, permissions: new Set() };
    return this.audit.record(actor, 'staffSignIn', `role: ${role ?? 'none'}`, async () => {
      if (!role) throw new Denied('FORBIDDEN', 'This account has no role in Docket');
      const { db, settings } = this.core;
      const secret = createSecret();
      const expiresAt = new Date(Date.now() + settings.access.sessionHours * 3_600_000);
      await db.entities.insert(StaffSessionEntity, { subject, name, role, secretHash: hashSecret(secret), expiresAt });
      return { secret, expiresAt };
    });
  }

  async identify(secret: string): Promise<Actor | null> {
    const session = await this.core.db.entities.findOne(StaffSessionEntity, {
      secretHash: hashSecret(secret),
      expiresAt: { $gt: new Date() },
    });
    if (!session) return null;
    const { id, subject, name, expiresAt } = session;
    const role = session.role as Role;
    const permissions = new Set(rolePermissions[role]);
    return { kind: 'staff', id: `staff:${subject}`, name, permissions, session: { id, role, expiresAt } };
  }

  async end({ session }: Actor): Promise<void> {
    if (!session) return;
    await this.core.db.transaction(async (tx) => {
      await tx.run('delete from docket.staff_sessions where id = $1', [session.id]);
      await announce(tx, ACCESS_TOPIC, [session.id]);
    });
  }
}
