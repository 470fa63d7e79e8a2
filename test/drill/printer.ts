import { readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';

/** The print supplier, which takes each file off the SFTP server the moment it has its final name. */
export class Printer {
  readonly files: { name: string; lines: string[] }[] = [];
  private readonly watcher;

  constructor(private readonly directory: string) {
    this.watcher = watch(directory, () => this.collect());
  }

  collect(): void {
    for (const name of readdirSync(this.directory).filter((name) => name.endsWith('.csv'))) {
      const path = join(this.directory, name);
      this.files.push({ name, lines: readFileSync(path, 'utf8').split(/(?<=\n)/) });
      rmSync(path);
    }
  }

  has(name: string): boolean {
    this.collect();
    return this.files.some((file) => file.name === name);
  }

  /** Every line, with its line break, in the files whose names start in this way. */
  lines(prefix: string): string[] {
    this.collect();
    return this.files.filter(({ name }) => name.startsWith(prefix)).flatMap(({ lines }) => lines);
  }

  close(): void {
    this.watcher.close();
  }
}
