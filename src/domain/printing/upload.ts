import { randomBytes } from 'node:crypto';
import type { SftpSession } from '../../gateways/sftp.js';

/** One remote file: the data, or its manifest. */
export interface Part {
  name: string;
  sha256: string;
  read(): AsyncIterable<Buffer> | Buffer[];
}

/** What is committed about a file's uploads, for whichever worker comes next. */
export interface Trail {
  /** Temporary files that may be on the server. */
  temporary_names: string[];
  /** Set from just before a rename until its result is known. */
  renaming_from: string | null;
}

/** The printer may or may not have the file, and the server cannot tell us. */
export class InDoubt extends Error {}

export class NameTaken extends Error {}

/** This worker's lease has passed to another. */
export class TakenOver extends Error {}

/**
 * Puts files on the server at most once, although the printer may collect each the moment it is renamed.
 * `record` commits changes to the trail, or throws TakenOver.
 */
export class Upload {
  constructor(
    private readonly sftp: SftpSession,
    private readonly trail: Readonly<Trail>,
    private readonly record: (changes: Partial<Trail>) => Promise<void>,
  ) {}

  /** Returns once the part has been under its own name on the server. */
  async send(part: Part): Promise<void> {
    if (await this.wasRenamed(part)) return;
    for (const name of this.trail.temporary_names) await this.sftp.remove(name);
    if (await this.isThere(part)) return;

    const temporary = `${part.name}.${randomBytes(6).toString('hex')}.writing`;
    await this.record({ temporary_names: [temporary] });
    try {
      await this.sftp.create(temporary, part.read());
      // Some servers break the protocol by renaming over a file, so look again as late as possible.
      if (await this.sftp.exists(part.name)) throw new Error(`${part.name} appeared on the server during the upload`);
    } catch (error) {
      await this.sftp.remove(temporary).catch(() => undefined);
      throw error;
    }

    await this.record({ renaming_from: temporary }).catch(async (error: unknown) => {
      // After any other failure the intent may have been committed, and then the file is the evidence.
      if (error instanceof TakenOver) await this.sftp.remove(temporary);
      throw error;
    });
    try {
      await this.sftp.rename(temporary, part.name);
    } catch (error) {
      if (!(await this.wasRenamed(part))) throw error;
    }
  }

  /** Settles an intended rename. Removing the temporary file proves it never happened, and stops a frozen worker's. */
  private async wasRenamed(part: Part): Promise<boolean> {
    const temporary = this.trail.renaming_from;
    if (temporary === null) return false;
    if (await this.sftp.remove(temporary)) {
      await this.record({ renaming_from: null });
      return false;
    }
    if (await this.sftp.exists(part.name)) return true;
    throw new InDoubt(
      `Neither ${part.name} nor its temporary file is on the server: the printer may have collected it`,
    );
  }

  /** Whether these very bytes are already waiting for the printer. */
  private async isThere(part: Part): Promise<boolean> {
    if (!(await this.sftp.exists(part.name))) return false;
    if ((await this.sftp.sha256(part.name)) === part.sha256) return true;
    throw new NameTaken(`A different file called ${part.name} is already on the server`);
  }
}
