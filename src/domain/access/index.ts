import { purgeOlderThan } from '../../db/in-batches.js';
import type { Core } from '../area.js';
import { ApiKeys } from './api-keys.js';
import { AuditLog } from './audit-log.js';
import { SingleSignOn } from './single-sign-on.js';
import { StaffSessions } from './staff-sessions.js';

const IDEMPOTENCY_DAYS = 90;

export class Access {
  readonly keys: ApiKeys;
  readonly sessions: StaffSessions;
  readonly audit: AuditLog;
  readonly singleSignOn?: SingleSignOn;

  constructor(
    private readonly core: Core,
    { servedTables }: { servedTables: () => string[] },
  ) {
    this.keys = new ApiKeys(core, servedTables);
    this.audit = new AuditLog(core);
    this.sessions = new StaffSessions(core, this.audit);
    const { access, server } = core.settings;
    this.singleSignOn = access.openId && new SingleSignOn(access.openId, server.publicUrl, this.sessions);
  }

  async purge(signal: AbortSignal): Promise<void> {
    const { db, settings } = this.core;
    await purgeOlderThan(db, 'docket.sign_in_links', 'expires_at', 0, signal);
    await purgeOlderThan(db, 'docket.staff_sessions', 'expires_at', 0, signal);
    await purgeOlderThan(db, 'docket.audit_entries', 'at', settings.access.auditDays, signal);
    await purgeOlderThan(db, 'docket.idempotency_keys', 'created_at', IDEMPOTENCY_DAYS, signal);
    await purgeOlderThan(db, 'docket.token_buckets', 'refilled_at', 1, signal);
  }
}
