import { announce, type Id } from '../../db/change-feed.js';
import { loadMany } from '../../db/loaders.js';
import { ReportCommentEntity, type ReportCommentRow } from '../../entities/reports.js';
import { Refusal } from '../../support/errors.js';
import type { Core } from '../area.js';
import type { Notices } from './notices.js';
import { readReportId, REPORT_TOPIC } from './report.js';

export enum ArchiveAction {
  ARCHIVED = 'ARCHIVED',
  RESTORED = 'RESTORED',
}

export interface ArchiveNote {
  author: string;
  comment?: string | null;
  at?: Date;
}

const MAX_COMMENT_LENGTH = 10_000;

/** Reports are never edited or deleted: they are taken out of public view, and put back. */
export class Archive {
  /** Oldest first. */
  readonly commentsOn: (reportId: Id) => Promise<ReportCommentRow[]>;

  constructor(
    private readonly core: Core,
    private readonly notices: Notices,
  ) {
    this.commentsOn = loadMany({
      read: (ids) =>
        core.db.entities.find(ReportCommentEntity, { reportId: ids.map(Number) }, { orderBy: { id: 'asc' } }),
      keyOf: (comment) => comment.reportId,
    });
  }

  async apply(
    action: ArchiveAction,
    typedId: string,
    { author, comment, at = new Date() }: ArchiveNote,
  ): Promise<void> {
    if (comment && (comment.length > MAX_COMMENT_LENGTH || comment.includes('\0'))) {
      throw Refusal.because('INVALID', `The comment must be text of at most ${MAX_COMMENT_LENGTH} characters`, [
        'comment',
      ]);
    }
    const archiving = action === ArchiveAction.ARCHIVED;
    await this.core.db.transaction(async (tx) => {
      const report = await tx.row<{ id: number; archived: boolean }>(
        'select id, archived_at is not null as archived from docket.reports where id = $1 for no key update',
        [readReportId(typedId)],
      );
      if (!report) throw Refusal.because('NOT_FOUND', 'There is no such report', ['id']);
      if (report.archived === archiving) {
        throw Refusal.because(
          'WRONG_STATE',
          archiving ? 'The report is already archived' : 'The report is not archived',
          ['id'],
        );
      }
      // The other reports for the period change too: one of them may now be the latest.
      const changed = await tx.rows<{ id: number }>(
        `with report as (update docket.reports set archived_at = $2 where id = $1 returning *),
         noted as (insert into docket.report_comments (report_id, action, comment, author, at) values ($1, $3, $4, $5, $6))
         select peer.id from report join docket.reports peer using (company_number, end_date, start_date)`,
        [report.id, archiving ? at : null, action, comment, author, at],
      );
      if (archiving) await this.notices.withdrawConfirmation(tx, report.id);
      await announce(
        tx,
        REPORT_TOPIC,
        changed.map(({ id }) => id),
      );
    });
  }
}
