import * as fs from 'node:fs';
import { join, posix } from 'node:path';
import ssh2, { type Attributes, type FileEntry, type SFTPWrapper } from 'ssh2';

const { STATUS_CODE, flagsToString } = ssh2.utils.sftp;
const LARGEST_READ = 256 * 1024;

const STATUS_OF_ERROR: Record<string, number> = {
  ENOENT: STATUS_CODE.NO_SUCH_FILE,
  ENOTDIR: STATUS_CODE.NO_SUCH_FILE,
  EACCES: STATUS_CODE.PERMISSION_DENIED,
  EPERM: STATUS_CODE.PERMISSION_DENIED,
};

function attributesOf({ mode, uid, gid, size, atimeMs, mtimeMs }: fs.Stats): Attributes {
  return { mode, uid, gid, size, atime: Math.floor(atimeMs / 1000), mtime: Math.floor(mtimeMs / 1000) };
}

function entryOf(directory: string, filename: string): FileEntry {
  const stats = fs.lstatSync(join(directory, filename));
  const longname = `${stats.isDirectory() ? 'drwx' : '-rw-'}------ 1 printer printer ${stats.size} ${filename}`;
  return { filename, longname, attrs: attributesOf(stats) };
}

/** Answers one SFTP session from a folder, which it shows as `/`. Requests are carried out at once, and so in order. */
export function serveFiles(sftp: SFTPWrapper, root: string): void {
  const files = new Map<string, number>();
  const listings = new Map<string, FileEntry[]>();
  let handlesGiven = 0;

  const local = (path: string): string => join(root, posix.resolve('/', path));
  const descriptor = (handle: Buffer): number => files.get(String(handle)) ?? -1;

  function giveHandle<Item>(id: number, items: Map<string, Item>, item: Item): void {
    const handle = String(++handlesGiven);
    items.set(handle, item);
    sftp.handle(id, Buffer.from(handle));
  }

  function answer<Args extends unknown[]>(request: string, reply: (id: number, ...args: Args) => void): void {
    sftp.on(request, (id: number, ...args: Args) => {
      try {
        reply(id, ...args);
      } catch (error) {
        sftp.status(id, STATUS_OF_ERROR[(error as NodeJS.ErrnoException).code ?? ''] ?? STATUS_CODE.FAILURE);
      }
    });
  }

  function carryOut<Args extends unknown[]>(request: string, action: (...args: Args) => unknown): void {
    answer(request, (id, ...args: Args) => {
      action(...args);
      sftp.status(id, STATUS_CODE.OK);
    });
  }

  answer('REALPATH', (id, path: string) => {
    const filename = posix.resolve('/', path);
    sftp.name(id, [{ filename, longname: filename, attrs: {} as Attributes }]);
  });
  answer('STAT', (id, path: string) => sftp.attrs(id, attributesOf(fs.statSync(local(path)))));
  answer('LSTAT', (id, path: string) => sftp.attrs(id, attributesOf(fs.lstatSync(local(path)))));
  answer('FSTAT', (id, handle: Buffer) => sftp.attrs(id, attributesOf(fs.fstatSync(descriptor(handle)))));

  answer('OPEN', (id, path: string, flags: number) => {
    giveHandle(id, files, fs.openSync(local(path), flagsToString(flags) ?? 'r+', 0o600));
  });
  answer('READ', (id, handle: Buffer, offset: number, length: number) => {
    const buffer = Buffer.alloc(Math.min(length, LARGEST_READ));
    const count = fs.readSync(descriptor(handle), buffer, { position: offset });
    if (count === 0) sftp.status(id, STATUS_CODE.EOF);
    else sftp.data(id, buffer.subarray(0, count));
  });
  carryOut('WRITE', (handle: Buffer, offset: number, data: Buffer) => {
    if (fs.writeSync(descriptor(handle), data, 0, data.length, offset) < data.length) throw new Error('Disk full');
  });
  carryOut('CLOSE', (handle: Buffer) => {
    if (listings.delete(String(handle))) return;
    fs.closeSync(descriptor(handle));
    files.delete(String(handle));
  });

  answer('OPENDIR', (id, path: string) => {
    const entries = fs.readdirSync(local(path)).map((name) => entryOf(local(path), name));
    giveHandle(id, listings, entries);
  });
  answer('READDIR', (id, handle: Buffer) => {
    const entries = listings.get(String(handle))?.splice(0, 100) ?? [];
    if (entries.length === 0) sftp.status(id, STATUS_CODE.EOF);
    else sftp.name(id, entries);
  });

  carryOut('MKDIR', (path: string) => fs.mkdirSync(local(path), 0o700));
  carryOut('REMOVE', (path: string) => fs.unlinkSync(local(path)));
  // As in OpenSSH, a rename never replaces a file.
  carryOut('RENAME', (from: string, to: string) => {
    if (fs.existsSync(local(to))) throw new Error('Already there');
    fs.renameSync(local(from), local(to));
  });

  sftp.on('end', () => sftp.end());
  sftp.on('close', () => files.forEach((file) => fs.closeSync(file)));
}
