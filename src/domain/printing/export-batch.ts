import { DateTime } from 'luxon';
import { announce } from '../../db/change-feed.js';
import type { Transaction } from '../../db/sql.js';
import { storeChunk } from './file-bytes.js';
import { fileStem } from './file-names.js';
import type { Letter } from './letter.js';
import { TOPICS } from './names.js';
import type { PinnedMapping, Press } from './press.js';

const MAX_BATCH_BYTES = 16 * 1024 * 1024;

/** Request ids, both ends included. */
export interface IdRange {
  first: number;
  last: number;
}

export interface RunningJob {
  id: string;
  lease: string;
  press: Press;
  timeZone: string;
}

interface WaitingLetter {
  id: number;
  action_id: string;
  data: Letter | null;
  remaining: boolean;
}

interface Chunk {
  group: string;
  mapping: PinnedMapping;
  ids: number[];
  lines: string[];
}

/**
 * Moves the waiting letters in a range into files, or holds them. Their lines and their new state commit together, so
 * a crash can neither lose a letter nor repeat one. Returns the last id dealt with, which is short of the range's end
 * only if the letters were too large for one batch.
 */
export async function exportBatch(tx: Transaction, job: RunningJob, range: IdRange): Promise<number> {
  const letters = await claim(tx, range);
  const lastLetter = letters.at(-1);
  if (!lastLetter) return range.last;

  const { chunks, held } = render(job.press, letters);
  const exported = chunks.reduce((total, { ids }) => total + ids.length, 0);
  const counts = new Map<string, number>();
  for (const chunk of chunks) {
    const fileId = (await findFile(tx, job, chunk)) ?? (await makeFile(tx, job, chunk));
    await append(tx, fileId, chunk);
    counts.set(fileId, chunk.ids.length);
  }
  for (const [reason, ids] of held) {
    await tx.run(
      `update docket.print_states set status = 'HELD', hold_reason = $2, changed_at = now() where request_id = any($1)`,
      [ids, reason],
    );
  }
  await recordProgress(tx, job, letters.length, letters.length - exported);
  await tx.run(
    `update docket.export_files set row_count = row_count + added
     from unnest($1::uuid[], $2::int[]) chunk(file_id, added) where id = file_id`,
    [[...counts.keys()], [...counts.values()]],
  );
  await announce(tx, TOPICS.jobs, [job.id]);
  await announce(
    tx,
    TOPICS.letters,
    letters.map((letter) => letter.action_id),
  );
  return lastLetter.remaining ? lastLetter.id : range.last;
}

/** The range and the subquery keep the plan linear even when a bulk load has left the table's statistics stale. */
function claim(tx: Transaction, { first, last }: IdRange): Promise<WaitingLetter[]> {
  return tx.rows(
    `select id, action_id, data, bytes_so_far >= $3 as remaining
     from (
       select request_id as id, action_id, data, size, sum(size) over (order by request_id rows unbounded preceding) as bytes_so_far
       from (select request_id from docket.print_states where status = 'WAITING' and request_id between $1 and $2
             order by request_id for no key update) waiting,
            lateral (select action_id, data, coalesce(octet_length(data::text), 0) as size from docket.print_requests
                     where id = request_id offset 0) request
     ) sized
     where bytes_so_far - size < $3 order by id`,
    [first, last, MAX_BATCH_BYTES],
  );
}

function render(press: Press, letters: WaitingLetter[]): { chunks: Chunk[]; held: Map<string, number[]> } {
  const chunks = new Map<string, Chunk>();
  const held = new Map<string, number[]>();
  for (const { id, action_id: actionId, data } of letters) {
    const printed = data ? press.print(Object.assign(data, { actionId })) : { holdReason: 'It has been erased' };
    if ('holdReason' in printed) {
      const ids = held.get(printed.holdReason) ?? [];
      held.set(printed.holdReason, ids);
      ids.push(id);
      continue;
    }
    const { group, mapping, line } = printed;
    const key = `${group}/${mapping.template}`;
    const chunk = chunks.get(key) ?? { group, mapping, ids: [], lines: [] };
    chunks.set(key, chunk);
    chunk.ids.push(id);
    chunk.lines.push(line);
  }
  return { chunks: [...chunks.values()], held };
}

/** Also the fence: it fails for a worker that has lost its lease, and other batches wait here until this one commits. */
async function recordProgress(tx: Transaction, job: RunningJob, done: number, held: number): Promise<void> {
  const updated = await tx.run(
    `update docket.export_jobs
     set rows_done = rows_done + $3, rows_held = rows_held + $4, rows_total = greatest(rows_total, rows_done + $3)
     where id = $1 and lease = $2 and not rendered`,
    [job.id, job.lease, done, held],
  );
  if (updated === 0) throw new Error('Another worker has taken over this export');
}

async function findFile(tx: Transaction, job: RunningJob, { group, mapping }: Chunk): Promise<string | undefined> {
  const file = await tx.row<{ id: string }>(
    'select id from docket.export_files where job_id = $1 and file_group = $2 and template_name = $3',
    [job.id, group, mapping.template],
  );
  return file?.id;
}

async function makeFile(tx: Transaction, job: RunningJob, chunk: Chunk): Promise<string> {
  // Past the fence, no other batch is making files.
  await recordProgress(tx, job, 0, 0);
  const madeMeanwhile = await findFile(tx, job, chunk);
  if (madeMeanwhile) return madeMeanwhile;

  const { group, mapping } = chunk;
  let file: { id: string } | undefined;
  // A name is never used twice: a group whose name is taken has the next minute's.
  for (let at = DateTime.now().setZone(job.timeZone); !file; at = at.plus({ minutes: 1 })) {
    file = await tx.row<{ id: string }>(
      `insert into docket.export_files (job_id, file_group, template_name, template_version, stem, name)
       values ($1, $2, $3, $4, $5, $5 || '.csv') on conflict (lower(stem)) do nothing returning id`,
      [job.id, group, mapping.template, mapping.version, fileStem(group, at)],
    );
  }
  if (mapping.header !== null) await storeChunk(tx, file.id, 0, Buffer.from(`${mapping.header}\n`));
  await announce(tx, TOPICS.files, [file.id]);
  return file.id;
}

/** A chunk's position is its first letter's id, so a file is in arrival order whichever batch commits first. */
async function append(tx: Transaction, fileId: string, { ids, lines }: Chunk): Promise<void> {
  await storeChunk(tx, fileId, ids[0]!, Buffer.from(lines.join('')));
  // Given only the ids, Postgres would scan a table of up to some 200,000 letters for each batch.
  await tx.run(
    `update docket.print_states set status = 'EXPORTED', file_id = $2, changed_at = now()
     where request_id = any($1) and request_id between $3 and $4`,
    [`{${ids.join()}}`, fileId, ids[0], ids.at(-1)],
  );
}
