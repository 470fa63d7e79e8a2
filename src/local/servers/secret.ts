import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rename, rm, writeFile } from 'node:fs/promises';

/** In hexadecimal, which is safe in a URL, a settings file and a command line. */
export function randomSecret(): string {
  return randomBytes(32).toString('hex');
}

async function writeDraft(path: string, content: string): Promise<string> {
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, content, { mode: 0o600, flush: true });
  return draft;
}

/** Writes a file that only its owner can read. Nobody sees it half written. */
export async function writePrivateFile(path: string, content: string): Promise<void> {
  await rename(await writeDraft(path, content), path);
}

/** The secret in a file, made on first use. If two processes make one at once, both get the first. */
export async function keptSecret(path: string): Promise<string> {
  if (!existsSync(path)) {
    const draft = await writeDraft(path, `${randomSecret()}\n`);
    await link(draft, path).catch(() => (existsSync(path) ? undefined : rename(draft, path)));
    await rm(draft, { force: true });
  }
  return (await readFile(path, 'utf8')).trim();
}
