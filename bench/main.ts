import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { stopServers } from '../test/support/servers.js';
import { Bench } from './harness.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: 'string', default: '1' }, only: { type: 'string' }, peer: { type: 'string' } },
});

const modules = new Map(
  readdirSync(new URL('.', import.meta.url), { withFileTypes: true })
    .filter(({ name }) => !['main.ts', 'harness.ts'].includes(name))
    .map((entry) => [
      entry.name.replace('.ts', ''),
      entry.isDirectory() ? `./${entry.name}/index.ts` : `./${entry.name}`,
    ]),
);

const bench = new Bench(Number(values.scale), values);
console.log(`Node ${process.versions.node}, ${cpus().length} ${process.arch} cores, scale ${bench.scale}`);
try {
  for (const name of positionals.length > 0 ? positionals : modules.keys()) {
    const path = modules.get(name);
    if (!path) throw new Error(`There is no benchmark "${name}". Choose from ${[...modules.keys()].join(', ')}.`);
    console.log(`\n${name}`);
    await ((await import(path)) as { run(bench: Bench): Promise<void> }).run(bench);
  }
  console.log(bench.missed.length > 0 ? `\nMissed: ${bench.missed.join('; ')}` : '\nEvery target was met.');
} finally {
  await stopServers();
}
process.exit();
