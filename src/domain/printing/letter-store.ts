import { announce } from '../../db/change-feed.js';
import type { Sql } from '../../db/sql.js';
import type { ExportFileStatus, PrintRequestStatus } from '../../entities/printing.js';
import type { Letter } from './letter.js';
import { TOPICS } from './names.js';

/** References are kept for search, and an index entry cannot be of any length. */
export const MAX_REFERENCE_LENGTH = 200;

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

/** The columns of print_requests that are taken from a letter, given as a JSON expression. */
export const searchColumns = (data: string): string => `
  select "actionType" as action_type, left(btrim("sampleUnitRef"), ${MAX_REFERENCE_LENGTH}) as reference,
         lower(btrim(contact ->> 'emailAddress', E' \\t\\r\\n')) as email_address
  from json_to_record(${data}) as letter("actionType" text, "sampleUnitRef" text, contact json)`;

/** Stores the rows of `select`, and goes on to `result`, which can read the new ones from `stored`. */
const storing = (select: string, wantsFeedback: string, result: string): string => `
  with stored as (
    insert into docket.print_requests (action_id, data, action_type, reference, email_address)
    select given.action_id, given.data::json, found.*
    from (${select}) given, lateral (${searchColumns('given.data::json')}) found
    on conflict (action_id) do nothing returning id, action_id
  ), waiting as (
    insert into docket.print_states (request_id, wants_feedback) select id, ${wantsFeedback} from stored
  )
  ${result}`;

/** Stores letters in order, and returns the action ids that were new. The first copy of a repeated id is kept. */
export async function storeLetters(sql: Sql, letters: NewLetter[]): Promise<string[]> {
  if (letters.length === 0) return [];
  const rows = await sql.rows<{ action_id: string }>(
    storing(
      'select * from rows from (unnest($1::uuid[]), json_array_elements($2)) as letter(action_id, data)',
      'action_id = any($3)',
      'select action_id from stored',
    ),
    [
      letters.map(({ actionId }) => actionId),
      JSON.stringify(letters.map(({ letter }) => letter)),
      letters.filter(({ responseRequired }) => responseRequired).map(({ actionId }) => actionId),
    ],
  );
  const stored = rows.map((row) => row.action_id);
  await announce(sql, TOPICS.letters, stored);
  return stored;
}

/** Stores letters without bringing them out of Postgres. `select` gives `action_id` and `data`, a Letter as JSON. */
export async function storeLettersFrom(sql: Sql, select: string, values: unknown[]): Promise<number> {
  const { count } = await sql.one<{ count: number }>(storing(select, 'false', 'select count(*) from stored'), values);
  if (count > 0) await announce(sql, TOPICS.letters, null);
  return count;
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
