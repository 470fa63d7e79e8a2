import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Variables } from '../config/environment.js';
import { findHolder, type Holder, takeLock } from './home-lock.js';
import { writePrivateFile } from './servers/secret.js';

/** What has happened in a home: it has served, been given the example, or been connected to a real service. */
type Mark = 'used' | 'example' | 'real';

/** The Docket that is running in a home. */
export interface Instance {
  holder: Holder;
  /** Its settings; absent until it is ready. */
  variables?: Variables;
}

/** The folder where local mode keeps its data, and by which other commands find it. */
export class Home {
  readonly path: string;

  constructor(variables: Variables) {
    this.path = resolve(variables.DOCKET_HOME ?? '.docket');
  }

  file(name: string): string {
    return join(this.path, name);
  }

  /** A folder that holds other things keeps its permissions. All that Docket puts in it is private anyway. */
  async create(): Promise<void> {
    await mkdir(this.path, { recursive: true });
    if ((await readdir(this.path)).length > 0) return;
    await chmod(this.path, 0o700);
    await writeFile(this.file('.gitignore'), '*\n');
  }

  has(mark: Mark): boolean {
    return existsSync(this.file(`${mark}.mark`));
  }

  mark(mark: Mark): Promise<void> {
    return writePrivateFile(this.file(`${mark}.mark`), '');
  }

  /** Returns the function that lets the home go, or nothing if another Docket has it. */
  async occupy(): Promise<(() => Promise<void>) | undefined> {
    const lock = await takeLock(this.file('lock'));
    if (!lock) return undefined;
    return async () => {
      await rm(this.file('instance.json'), { force: true });
      lock.release();
    };
  }

  publish(variables: Variables): Promise<void> {
    return writePrivateFile(this.file('instance.json'), JSON.stringify({ pid: process.pid, variables }));
  }

  async instance(): Promise<Instance | undefined> {
    const holder = await findHolder(this.file('lock'));
    if (!holder) return undefined;
    const text = await readFile(this.file('instance.json'), 'utf8').catch(() => '{}');
    const { pid, variables } = JSON.parse(text) as { pid?: number; variables?: Variables };
    return { holder, variables: pid === holder.pid ? variables : undefined };
  }
}
