import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { PrintRequestStatus, type PrintRequestRow } from '../../entities/printing.js';
import { Refusal } from '../../support/errors.js';
import { isUuid } from '../../support/ids.js';
import type { Core } from '../area.js';
import { withChanges, type LetterField } from './letter-fields.js';
import { LETTER_COLUMNS, letterColumns, withdrawLetters } from './letter-store.js';
import type { Letter } from './letter.js';
import type { Letters } from './letters.js';
import { TOPICS } from './names.js';
import { Press, readMappings } from './press.js';

export const MAX_SELECTED = 10_000;
const MAX_CHANGES = 100;

/** Letters named one by one, or the oldest `limit` of those with a status. */
export interface LetterSelection {
  actionIds?: string[] | null;
  status?: PrintRequestStatus | null;
  holdReason?: string | null;
  upTo?: string | null;
  limit: number;
}

export type CancelListener = (tx: Transaction, actionIds: string[]) => Promise<unknown>;

/** What an admin can do to letters that are not yet in a file. */
export class LetterControls {
  readonly listeners: CancelListener[] = [];

  constructor(
    private readonly core: Core,
    private readonly letters: Letters,
  ) {}

  /** Changes a held letter. It is released if it now prints, and otherwise stays held with its new reason. */
  async correct(actionId: string, changes: LetterField[]): Promise<PrintRequestRow | null> {
    if (changes.length > MAX_CHANGES)
      throw Refusal.because('TOO_LARGE', `Make at most ${MAX_CHANGES} changes`, ['changes']);
    const found = await this.letters.find(actionId);
    if (!found) throw Refusal.because('NOT_FOUND', 'There is no such letter', ['actionId']);
    await this.core.db.transaction(async (tx) => {
      const held = await tx.row(
        `select from docket.print_states where request_id = $1 and status = 'HELD' for no key update`,
        [found.id],
      );
      if (!held) throw Refusal.because('WRONG_STATE', 'Only a held letter can be corrected', ['actionId']);
      const { data } = await tx.one<{ data: Letter | null }>('select data from docket.print_requests where id = $1', [
        found.id,
      ]);
      if (!data) throw Refusal.because('WRONG_STATE', 'This letter has been erased', ['actionId']);
      const letter = withChanges(data, changes);
      const printed = new Press(await readMappings(tx)).print({ ...letter, actionId: found.actionId });
      const holdReason = 'holdReason' in printed ? printed.holdReason : null;
      await tx.run(`update docket.print_requests set (${LETTER_COLUMNS}) = ($2, $3, $4, $5) where id = $1`, [
        found.id,
        ...letterColumns(letter),
      ]);
      await tx.run(
        'update docket.print_states set status = $2, hold_reason = $3, changed_at = now() where request_id = $1',
        [found.id, holdReason === null ? 'WAITING' : 'HELD', holdReason],
      );
      await announce(tx, TOPICS.letters, [found.actionId]);
    });
    return this.letters.find(actionId);
  }

  /** Returns how many held letters now wait for the next export, which holds again any that still cannot print. */
  release(selection: LetterSelection): Promise<number> {
    return this.core.db.transaction(async (tx) => {
      const letters = await lockSelected(tx, selection, [PrintRequestStatus.HELD]);
      await tx.run(
        `update docket.print_states set status = 'WAITING', hold_reason = null, changed_at = now() where request_id = any($1)`,
        [letters.map(({ id }) => id)],
      );
      await announce(
        tx,
        TOPICS.letters,
        letters.map(({ actionId }) => actionId),
      );
      return letters.length;
    });
  }

  /** Returns how many letters were cancelled. Those already in a file are left. */
  cancel(selection: LetterSelection): Promise<number> {
    return this.core.db.transaction(async (tx) => {
      const letters = await lockSelected(tx, selection, [PrintRequestStatus.WAITING, PrintRequestStatus.HELD]);
      return this.withdraw(
        tx,
        letters.map(({ actionId }) => actionId),
      );
    });
  }

  /** Cancels letters on a person's say-so, and tells whoever asked for them. */
  async withdraw(tx: Transaction, actionIds: string[]): Promise<number> {
    const withdrawn = await withdrawLetters(tx, actionIds);
    if (withdrawn.length > 0) for (const listener of this.listeners) await listener(tx, withdrawn);
    return withdrawn.length;
  }
}

function lockSelected(
  tx: Transaction,
  { actionIds, status, holdReason, upTo, limit }: LetterSelection,
  eligible: PrintRequestStatus[],
): Promise<{ id: number; actionId: string }[]> {
  if (!actionIds && !status && !holdReason) {
    throw Refusal.because('REQUIRED', 'Choose letters by actionIds, status or holdReason');
  }
  if (limit < 1 || limit > MAX_SELECTED || (actionIds?.length ?? 0) > limit) {
    throw Refusal.because('TOO_LARGE', `Choose from 1 to ${MAX_SELECTED} letters at a time`, ['limit']);
  }
  return tx.rows(
    `select request_id as id, (select action_id from docket.print_requests where id = request_id) as "actionId"
     from docket.print_states
     where status = any($1) and ($2::text is null or hold_reason = $2)
       and ($3::uuid[] is null or request_id = any(array(select id from docket.print_requests where action_id = any($3))))
       and ($5::uuid is null or request_id <= (select id from docket.print_requests where action_id = $5))
     order by request_id limit $4 for no key update`,
    [
      eligible.filter((candidate) => !status || candidate === status),
      holdReason,
      actionIds?.filter(isUuid),
      limit,
      upTo,
    ],
  );
}
