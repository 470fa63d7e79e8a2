import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface Peer {
  url: string;
  stop(): void;
}

const POSTGRAPHILE = 'postgraphile@4.14.1';
const POSTGRAPHILE_HOME = fileURLToPath(new URL('../../.cache/postgraphile', import.meta.url));

async function startServer(file: string, env: Record<string, string>): Promise<Peer> {
  const child = fork(new URL(file, import.meta.url), { execArgv: [], env: { NODE_ENV: 'production', ...env } });
  const failed = once(child, 'exit').then(() => Promise.reject(new Error(`${file} exited`)));
  const [port] = await Promise.race([once(child, 'message'), failed]);
  return { url: `http://127.0.0.1:${port}`, stop: () => child.kill() };
}

export function startBaseline(databaseUrl: string): Promise<Peer> {
  return startServer('baseline-server.js', { DATABASE_URL: databaseUrl });
}

/** Installs it into a cache folder the first time. */
export function startPostGraphile(databaseUrl: string): Promise<Peer> {
  if (!existsSync(join(POSTGRAPHILE_HOME, 'node_modules/postgraphile'))) {
    console.log(`  Installing ${POSTGRAPHILE} into ${POSTGRAPHILE_HOME}`);
    mkdirSync(POSTGRAPHILE_HOME, { recursive: true });
    writeFileSync(join(POSTGRAPHILE_HOME, 'package.json'), '{ "private": true }');
    const install = [
      'install',
      '--prefix',
      POSTGRAPHILE_HOME,
      '--ignore-scripts',
      '--no-audit',
      '--silent',
      POSTGRAPHILE,
    ];
    execFileSync('npm', install, { stdio: 'inherit' });
  }
  return startServer('postgraphile-server.js', { DATABASE_URL: databaseUrl, POSTGRAPHILE_HOME });
}
