import { spawnSync } from 'node:child_process';
import { chown } from 'node:fs/promises';

export interface Account {
  uid: number;
  gid: number;
}

/** The account that root hands a server to: the one named if it exists, or else nobody. Undefined for other users. */
export function unprivilegedAccount(name = 'nobody'): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const user = spawnSync('id', [name]).status === 0 ? name : 'nobody';
  const id = (flag: string): number => Number(spawnSync('id', [flag, user], { encoding: 'utf8' }).stdout);
  return { uid: id('-u'), gid: id('-g') };
}

export async function handOver(account: Account | undefined, ...paths: string[]): Promise<void> {
  if (account) await Promise.all(paths.map((path) => chown(path, account.uid, account.gid)));
}
