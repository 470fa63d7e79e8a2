import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { root, run } from './run.js';

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

function fail(message) {
  console.error(message);
  process.exit(1);
}

export function installDependencies() {
  const oldestNode = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
    fail(`Docket needs Node ${oldestNode} or later, and this is ${process.versions.node}.`);
  }
  if (hasDependencies()) return;
  console.error('Installing npm packages');
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
}

/** npm writes its list of what it installed last, so an interrupted install has none. */
function hasDependencies() {
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  if (!existsSync(join(root, 'node_modules/.package-lock.json'))) return false;
  const installed = readJson('node_modules/.package-lock.json').packages;
  const locked = readJson('package-lock.json').packages;
  return Object.keys({ ...locked[''].dependencies, ...locked[''].devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((path) => installed[path]?.version === locked[path].version);
}

/** Installs those of the given system packages that are missing. It asks first, unless run as root. */
export async function installSystemPackages(packages, { ask = true } = {}) {
  const missing = packages.filter((systemPackage) => !systemPackage.find());
  if (missing.length === 0) return;

  const names = missing.map(({ apt }) => apt).join(', ');
  const isRoot = process.getuid?.() === 0;
  const command = installCommand(missing, isRoot);
  if (!command) fail(`Docket needs ${names}. It found neither apt nor Homebrew, so install them yourself.`);

  if (ask && !isRoot) {
    console.error(`Docket needs ${names}. This installs them, and starts no service:\n\n  ${command.join(' ')}\n`);
    if (!process.stdin.isTTY || !(await confirm('Run it now? [y/N] '))) fail('Run that command, then try again.');
  }
  console.error(`Installing ${names}, which can take a few minutes. No system service is started or enabled.`);
  run(command[0], command.slice(1));
}

function installCommand(packages, isRoot) {
  const has = (program) => spawnSync(program, ['--version']).status === 0;
  if (process.platform === 'linux' && has('apt-get')) {
    return [...(isRoot ? [] : ['sudo']), 'sh', 'scripts/install-packages.sh', ...packages.map(({ apt }) => apt)];
  }
  return has('brew') ? ['brew', 'install', ...packages.flatMap(({ brew }) => brew ?? [])] : undefined;
}

async function confirm(question) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y/i.test(answer);
}
