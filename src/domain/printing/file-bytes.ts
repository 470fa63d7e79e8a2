import { createHash } from 'node:crypto';
import type { ManifestSettings } from '../../config/printing.js';
import { announce, nudge } from '../../db/change-feed.js';
import type { Sql, Transaction } from '../../db/sql.js';
import { encryptTo } from '../../gateways/openpgp.js';
import type { Core } from '../area.js';
import { JOBS, TOPICS } from './names.js';

const CHUNKS_PER_READ = 4;
const ENCRYPTED_CHUNK_BYTES = 512 * 1024;

interface Summary {
  size: number;
  sha256: string;
  md5: string;
}

export async function storeChunk(sql: Sql, fileId: string, position: number, bytes: Buffer): Promise<void> {
  await sql.run('insert into docket.export_chunks values ($1, $2, $3)', [fileId, position, bytes]);
}

/** A file's bytes, a little at a time. No connection is held between reads. */
export async function* readChunks(sql: Sql, fileId: string): AsyncGenerator<Buffer> {
  for (let after: number | undefined = -1; after !== undefined;) {
    const chunks: { position: number; bytes: string }[] = await sql.rows(
      `select position, encode(bytes, 'base64') as bytes
       from (select * from docket.export_chunks where file_id = $1 and position > $2 order by position limit $3) next`,
      [fileId, after, CHUNKS_PER_READ],
    );
    for (const { bytes } of chunks) yield Buffer.from(bytes, 'base64');
    after = chunks[CHUNKS_PER_READ - 1]?.position;
  }
}

/** Fixes a rendered file's bytes, checksum and manifest for good, and queues it for delivery. */
export async function sealFile(core: Core, fileId: string): Promise<void> {
  const { encryptionKeys, manifest } = core.settings.printing;
  await core.db.transaction(async (tx) => {
    const file = await tx.row<{ name: string; row_count: number }>(
      `select name, row_count from docket.export_files where id = $1 and status = 'RENDERING' for no key update`,
      [fileId],
    );
    if (!file) return;

    const encrypted = encryptionKeys.length > 0;
    const name = encrypted ? `${file.name}.gpg` : file.name;
    const summary = await summarise(encrypted ? encryptChunks(core, tx, fileId) : readChunks(tx, fileId));
    await tx.run(
      `update docket.export_files
       set status = 'QUEUED', due_at = now(), name = $2, size_bytes = $3, sha256 = $4, manifest = $5 where id = $1`,
      [fileId, name, summary.size, summary.sha256, manifest && writeManifest(manifest, name, file.row_count, summary)],
    );
    await announce(tx, TOPICS.files, [fileId]);
    await nudge(tx, JOBS.deliver);
  });
}

/** Replaces the stored chunks with encrypted ones, and yields those. The pool still sees the old ones until commit. */
async function* encryptChunks({ db, settings }: Core, tx: Transaction, fileId: string): AsyncGenerator<Buffer> {
  await tx.run('delete from docket.export_chunks where file_id = $1', [fileId]);
  let position = 0;
  for await (const chunk of gather(encryptTo(settings.printing.encryptionKeys, readChunks(db, fileId)))) {
    await storeChunk(tx, fileId, position++, chunk);
    yield chunk;
  }
}

async function* gather(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [gathered, size] = [[] as Buffer[], 0];
  for await (const piece of pieces) {
    gathered.push(piece);
    size += piece.length;
    if (size < ENCRYPTED_CHUNK_BYTES) continue;
    yield Buffer.concat(gathered);
    [gathered, size] = [[], 0];
  }
  if (size > 0) yield Buffer.concat(gathered);
}

async function summarise(chunks: AsyncIterable<Buffer>): Promise<Summary> {
  const [sha256, md5] = [createHash('sha256'), createHash('md5')];
  let size = 0;
  for await (const chunk of chunks) {
    sha256.update(chunk);
    md5.update(chunk);
    size += chunk.length;
  }
  return { size, sha256: sha256.digest('hex'), md5: md5.digest('hex') };
}

function writeManifest(settings: ManifestSettings, name: string, rows: number, { size, md5 }: Summary): string {
  return JSON.stringify({
    schemaVersion: '1',
    description: settings.description,
    dataset: settings.dataset,
    version: '1',
    manifestCreated: new Date().toISOString(),
    sourceName: settings.sourceName,
    files: [{ name, relativePath: './', sizeBytes: String(size), md5sum: md5, rows }],
  });
}
