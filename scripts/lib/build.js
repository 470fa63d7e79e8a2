import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { root, run } from './run.js';

const dist = join(root, 'dist');
const consoleDist = join(dist, 'admin');
const CONSOLE_SOURCES = ['admin', 'src/schema', 'src/resolvers', 'codegen.ts', 'package-lock.json'];

function filesIn(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];
}

/** Compiles src/ to dist/, file for file. Only changed files are replaced, each at once, so a running Docket is safe. */
export async function buildServer() {
  const esbuild = await import('esbuild');
  const { outputFiles } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: filesIn(join(root, 'src')).filter((path) => /(?<!\.d)\.ts$/.test(path)),
    outbase: 'src',
    outdir: dist,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    sourcemap: true,
    write: false,
  });
  await esbuild.stop();

  for (const { path, contents } of outputFiles) {
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    const draft = `${path}.${process.pid}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, contents, { mode: path === join(dist, 'cli/main.js') ? 0o755 : 0o644 });
    renameSync(draft, path);
  }

  const built = new Set(outputFiles.map(({ path }) => path));
  const isOrphan = (path) => /\.js(\.map)?$/.test(path) && !built.has(path) && !path.startsWith(consoleDist + sep);
  for (const path of filesIn(dist).filter(isOrphan)) rmSync(path, { force: true });
  await buildSiteStyles();
}

/** Compiles the public site's stylesheet, if it or govuk-frontend has changed since the last time. */
async function buildSiteStyles() {
  const [source, target] = [join(root, 'templates/site/site.scss'), join(dist, 'site.css')];
  const builtAt = statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if ([source, join(root, 'node_modules/govuk-frontend')].every((path) => statSync(path).mtimeMs <= builtAt)) return;
  const { compile } = await import('sass');
  const { css } = compile(source, { loadPaths: [join(root, 'node_modules')], style: 'compressed', quietDeps: true });
  writeFileSync(`${target}.${process.pid}`, css);
  renameSync(`${target}.${process.pid}`, target);
}

/** Builds admin/ into dist/admin, if it or the schema has changed since the last time. */
export function buildConsole() {
  if (!existsSync(join(root, 'admin/index.html'))) return;
  const builtAt = statSync(join(consoleDist, 'index.html'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = CONSOLE_SOURCES.flatMap((path) => filesIn(join(root, path)));
  if (sources.every((path) => path.includes(`${sep}generated${sep}`) || statSync(path).mtimeMs <= builtAt)) return;

  console.error('Building the console');
  run('npm', ['run', '--silent', 'generate', '--', '--silent']);
  const vite = join(root, 'node_modules/vite/bin/vite.js');
  run(process.execPath, [vite, 'build', 'admin', '--outDir', consoleDist, '--emptyOutDir', '--logLevel', 'warn'], {
    env: { ...process.env, NODE_ENV: 'production' },
  });
}
