import { announce } from '../../db/change-feed.js';
import type { Sql } from '../../db/sql.js';
import { textColumns } from '../../db/text-array.js';
import type { ExportFileStatus, PrintRequestStatus } from '../../entities/printing.js';
import type { Letter } from './letter.js';
import { TOPICS } from './names.js';

/** References are kept for search, and an index entry cannot be of any length. */
const MAX_REFERENCE_LENGTH = 200;

/** Written as a range so that only the status index can give the order: a walk by id would cross the whole history. */
export const OLDEST_WAITING = `(select changed_at from docket.print_states
  where status between 'WAITING' and 'WAITING' order by status, request_id limit 1)`;

export interface NewLetter {
  actionId: string;
  letter: Letter;
  /** Whether the sender wants feedback over AMQP. */
  responseRequired?: boolean;
}

export interface LetterProgress {
  actionId: string;
  status: PrintRequestStatus;
  holdReason: string | null;
  receivedAt: Date;
  changedAt: Date;
  file: { id: string; name: string; status: ExportFileStatus; createdAt: Date; sentAt: Date | null } | null;
}

/** The columns of print_requests that hold a letter, and those that it is found by. */
export const LETTER_COLUMNS = 'data, action_type, reference, email_address';

export const letterColumns = (letter: Letter): (string | null)[] => [
  JSON.stringify(letter),
  letter.actionType,
  letter.sampleUnitRef?.trim().slice(0, MAX_REFERENCE_LENGTH) ?? null,
  letter.contact?.emailAddress?.trim().toLowerCase() ?? null,
];

/** Stores letters in order, and returns the action ids that were new. The first copy of a repeated id is kept. */
export async function storeLetters(sql: Sql, letters: NewLetter[]): Promise<string[]> {
  if (letters.length === 0) return [];
  const { ids } = await sql.one<{ ids: string[] }>(
    `with stored as (
       insert into docket.print_requests (action_id, ${LETTER_COLUMNS})
       select id::uuid, data::json, type, reference, address
       from unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[]) letter(id, data, type, reference, address)
       on conflict (action_id) do nothing returning id, action_id
     ), waiting as (
       insert into docket.print_states (request_id, wants_feedback) select id, action_id = any($1) from stored
     )
     select to_json(array(select action_id from stored)) as ids`,
    [
      letters.filter(({ responseRequired }) => responseRequired).map(({ actionId }) => actionId),
      ...textColumns(letters.map(({ actionId, letter }) => [actionId, ...letterColumns(letter)])),
    ],
  );
  await announce(sql, TOPICS.letters, ids);
  return ids;
}

/**
 * Cancels the letters that are not in a file, and returns the ids of all that are now cancelled.
 * It locks rows in the same order as an export does, so each letter goes to exactly one of the two.
 */
export async function withdrawLetters(sql: Sql, actionIds: string[]): Promise<string[]> {
  if (actionIds.length === 0) return [];
  const rows = await sql.rows<{ action_id: string }>(
    `with withdrawn as (
       update docket.print_states
       set status = 'CANCELLED', hold_reason = null, changed_at = case status when 'CANCELLED' then changed_at else now() end
       where request_id = any(array(
         select request_id from docket.print_states
         where request_id = any(array(select id from docket.print_requests where action_id = any($1))) and file_id is null
         order by request_id for no key update))
       returning request_id
     )
     select action_id from docket.print_requests where id = any(array(select request_id from withdrawn))`,
    [actionIds],
  );
  const withdrawn = rows.map((row) => row.action_id);
  await announce(sql, TOPICS.letters, withdrawn);
  return withdrawn;
}

/** Unknown and purged letters are left out. */
export async function findLetters(sql: Sql, actionIds: string[]): Promise<LetterProgress[]> {
  const rows = await sql.rows<Omit<LetterProgress, 'file'> & FileColumns>(
    `select action_id as "actionId", state.status, hold_reason as "holdReason", received_at as "receivedAt",
            changed_at as "changedAt", file.id, file.name, file.status as "fileStatus", file.created_at as "createdAt",
            file.sent_at as "sentAt"
     from docket.print_letters state left join docket.export_files file on file.id = state.file_id
     where action_id = any($1)`,
    [actionIds],
  );
  return rows.map(({ id, name, fileStatus, createdAt, sentAt, ...letter }) => ({
    ...letter,
    file: id === null ? null : { id, name, status: fileStatus, createdAt, sentAt },
  }));
}

interface FileColumns {
  id: string | null;
  name: string;
  fileStatus: ExportFileStatus;
  createdAt: Date;
  sentAt: Date | null;
}
