import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** Software that Docket runs but does not ship. */
export interface SystemPackage {
  apt: string;
  /** Arguments to `brew install`. Unset when macOS has it already. */
  brew?: string;
  /** Where its main file is, if it is installed. */
  find(): string | undefined;
}

const HOMEBREW_PREFIXES = ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'];

/** Looks in the given folders, then on PATH, then in the system folders that an ordinary PATH leaves out. */
export function findProgram(name: string, preferred: string[] = []): string | undefined {
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const homebrew = HOMEBREW_PREFIXES.flatMap((prefix) => [`${prefix}/bin`, `${prefix}/sbin`]);
  return [...preferred, ...onPath, '/usr/sbin', ...homebrew].map((folder) => join(folder, name)).find(existsSync);
}

/** The folders in `parent` whose names match, highest version first. */
export function versionedFolders(parent: string, name: RegExp): string[] {
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((entry) => name.test(entry))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((entry) => join(parent, entry));
}

/** Debian, Red Hat and Homebrew keep each major version of Postgres in a folder of its own, off PATH. */
function findPostgres(version = '\\d+'): string | undefined {
  const installs = [
    ...versionedFolders('/usr/lib/postgresql', new RegExp(`^${version}$`)),
    ...versionedFolders('/usr', new RegExp(`^pgsql-${version}$`)),
    ...HOMEBREW_PREFIXES.flatMap((prefix) => versionedFolders(`${prefix}/opt`, new RegExp(`^postgresql@${version}$`))),
  ];
  return findProgram(
    'postgres',
    installs.map((install) => join(install, 'bin')),
  );
}

export const POSTGRES: SystemPackage = { apt: 'postgresql', brew: 'postgresql@17', find: findPostgres };
export const REDIS: SystemPackage = { apt: 'redis-server', brew: 'redis', find: () => findProgram('redis-server') };

export function installCommand(packages: SystemPackage[]): string {
  return process.platform === 'darwin'
    ? `brew install ${packages.flatMap(({ brew }) => brew ?? []).join(' ')}`
    : `${process.getuid?.() === 0 ? '' : 'sudo '}apt-get install ${packages.map(({ apt }) => apt).join(' ')}`;
}

/** Throws, naming one command that installs all that is missing. */
export function requirePackages(packages: SystemPackage[]): void {
  const missing = packages.filter((systemPackage) => !systemPackage.find());
  if (missing.length > 0) {
    const names = missing.map(({ apt }) => apt).join(' and ');
    throw new Error(`Cannot find ${names} on this machine. Run: ${installCommand(missing)}`);
  }
}

export function locate(systemPackage: SystemPackage): string {
  requirePackages([systemPackage]);
  return systemPackage.find()!;
}

/** The folder of Postgres programs. Data can be read only by the major version that wrote it, so that one comes first. */
export function postgresPrograms(dataVersion?: string): string {
  return dirname(findPostgres(dataVersion) ?? locate(POSTGRES));
}
