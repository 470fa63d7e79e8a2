import { Follower } from '../../db/follower.js';
import { loadOne } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import { PrintRequestEntity, PrintRequestStatus, type PrintRequestRow } from '../../entities/printing.js';
import { Refusal } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import type { Core } from '../area.js';
import type { Letter } from './letter.js';
import { TOPICS } from './names.js';

const MAX_HOLD_REASONS = 100;

export interface LetterFilter {
  status?: PrintRequestStatus | null;
  holdReason?: string | null;
  reference?: string | null;
  exportFileId?: string | null;
}

export interface HoldReason {
  reason: string;
  count: number;
  since: Date;
}

/** Reads stored letters. */
export class Letters {
  readonly find: (actionId: string) => Promise<PrintRequestRow | null>;
  readonly follower: Follower<PrintRequestRow>;
  private readonly findData: (actionId: string) => Promise<{ action_id: string; data: Letter | null } | null>;

  constructor(private readonly core: Core) {
    const { db } = core;
    this.find = loadOne<PrintRequestRow>({
      read: (ids) => db.entities.find(PrintRequestEntity, { actionId: ids }),
      keyOf: (letter) => letter.actionId,
      accepts: isUuid,
    });
    this.findData = loadOne<{ action_id: string; data: Letter | null }>({
      read: (ids) => db.rows('select action_id, data from docket.print_requests where action_id = any($1)', [ids]),
      keyOf: (row) => row.action_id,
      accepts: isUuid,
    });
    this.follower = new Follower(core.changes, TOPICS.letters, this.find);
  }

  /** Personal data. Null once it has been purged or erased. */
  async contentOf(actionId: string): Promise<Letter | null> {
    return (await this.findData(actionId))?.data ?? null;
  }

  async list(request: PageRequest, filter: LetterFilter): Promise<Page<PrintRequestRow>> {
    const { holdReason, reference, status, exportFileId: fileId } = filter;
    if (typeof fileId === 'string' && !isUuid(fileId))
      throw Refusal.because('INVALID', 'exportFileId must be a UUID', ['exportFileId']);
    // Exported letters are indexed by their file, not by their status.
    const exported = status === PrintRequestStatus.EXPORTED;
    const state = exported ? { fileId: fileId ?? { $ne: null } } : { fileId, status };
    // Only held letters have a reason, and saying so lets the index on status serve.
    const where = { holdReason, reference, ...state, $and: holdReason ? [{ status: PrintRequestStatus.HELD }] : null };
    const page = await pageEntities(this.core.db, PrintRequestEntity, request, { by: 'id', where });
    const mostlyExported = !reference && !holdReason && (!status || exported);
    return mostlyExported ? { ...page, count: () => this.countFromFiles(fileId, !status && !fileId) } : page;
  }

  /** The commonest first. */
  holdReasons(): Promise<HoldReason[]> {
    return this.core.db.rows(
      `select hold_reason as reason, count(*), min(changed_at) as since from docket.print_states
       where status = 'HELD' group by 1 order by 2 desc, 1 limit $1`,
      [MAX_HOLD_REASONS],
    );
  }

  /** Files know their row counts, which spares counting the whole history. */
  private async countFromFiles(fileId: string | null | undefined, withUnexported: boolean): Promise<number> {
    const { count } = await this.core.db.one<{ count: number }>(
      `select (select coalesce(sum(row_count), 0) from docket.export_files where $1::uuid is null or id = $1)
            + (select count(*) from docket.print_states where $2 and status in ('WAITING', 'HELD', 'CANCELLED')) as count`,
      [fileId, withUnexported],
    );
    return count;
  }
}
