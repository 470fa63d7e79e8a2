import { announce } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadEntity } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import { AuditEntryEntity, type AuditEntryRow } from '../../entities/access.js';
import { Denied, Refusal } from '../../support/errors.js';
import type { Core } from '../area.js';
import type { Actor } from './actor.js';

export enum AuditOutcome {
  STARTED = 'STARTED',
  DONE = 'DONE',
  REFUSED = 'REFUSED',
  FAILED = 'FAILED',
}

const TOPIC = 'audit';
const MAX_SUBJECT_LENGTH = 500;

export class AuditLog {
  readonly follower: Follower<AuditEntryRow>;

  constructor(private readonly core: Core) {
    this.follower = new Follower(core.changes, TOPIC, loadEntity(core.db, AuditEntryEntity, 'serial'));
  }

  /**
   * The entry is written before the work starts, so that a crash cannot hide a change.
   * The subject must hold no personal data. Something newly made is named by `subjectOf`.
   */
  async record<Result>(
    actor: Actor,
    action: string,
    subject: string | null,
    work: () => Promise<Result>,
    subjectOf?: (result: Result) => string | undefined,
  ): Promise<Result> {
    const id = await this.core.db.entities.insert(AuditEntryEntity, {
      actorId: actor.id,
      actorName: actor.name,
      action,
      subject: subject?.slice(0, MAX_SUBJECT_LENGTH).replaceAll('\0', ''),
      outcome: AuditOutcome.STARTED,
    });
    try {
      const result = await work();
      await this.finish(id, AuditOutcome.DONE, subjectOf?.(result));
      return result;
    } catch (error) {
      await this.finish(
        id,
        error instanceof Refusal || error instanceof Denied ? AuditOutcome.REFUSED : AuditOutcome.FAILED,
      );
      throw error;
    }
  }

  list(page: PageRequest, where: { action?: string; actorId?: string }): Promise<Page<AuditEntryRow>> {
    return pageEntities(this.core.db, AuditEntryEntity, page, { by: 'id', where });
  }

  /** The caller must still hear the result of the work if this fails, so the entry is left as STARTED. */
  private async finish(id: number, outcome: AuditOutcome, subject?: string): Promise<void> {
    await this.core.db
      .transaction(async (tx) => {
        await tx.run('update docket.audit_entries set outcome = $2, subject = coalesce(subject, $3) where id = $1', [
          id,
          outcome,
          subject,
        ]);
        await announce(tx, TOPIC, [id]);
      })
      .catch((err: unknown) => this.core.log.error({ err }, 'Could not complete an audit entry'));
  }
}
