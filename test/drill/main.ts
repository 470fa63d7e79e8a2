import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { describeError } from '../../src/support/errors.js';
import { withDeadline } from '../../src/support/time.js';
import { temporaryFolder } from '../support/servers.js';
import { Drill } from './drill.js';
import { chooseFaults } from './faults.js';
import type { Breach } from './guarantees.js';
import { Random } from './random.js';
import { checkShutdown } from './recovery.js';
import { buildRig, startServers, type Rig, type Servers } from './rig.js';
import { soak } from './soak.js';

const PACE = { faultEveryMs: 3000, stepEveryMs: 1000 };
/** Enough for a lapsed lease, the wait for doubt to pass, and two more failed attempts with their back-off. */
const RECOVERY_MS = 6 * 60_000;
/** Beyond the time that its faults are meant to take. */
const OVERRUN_MS = 5 * 60_000;
const BREACHES_SHOWN = 10;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

const options = new Command('npm run drill --')
  .option('--seed <number>', 'the first drill’s seed; each later drill takes the next', wholeNumber, 1)
  .option('--drills <number>', 'how many drills to run', wholeNumber, 1)
  .option('--faults <number>', 'how many faults in each', wholeNumber, 12)
  .option('--parallel <number>', 'how many drills at once, each on its own servers', wholeNumber, 1)
  .option('--soak <minutes>', 'instead of faults, watch memory under load for this long', wholeNumber)
  .option('--verbose', 'print each fault, and what is still wrong during recovery')
  .parse()
  .opts();

const seeds = Array.from({ length: options.drills }, (_, index) => options.seed + index);
const faultTotals: Record<string, number> = {};
const workTotals: Record<string, number> = {};
const failedSeeds: number[] = [];

// Leaving by `exit` also ends the Docket processes, even a frozen one.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

async function keepEvidence(seed: number, drill: Drill, rig: Rig, breaches: Breach[]): Promise<string> {
  const folder = await temporaryFolder(`drill-${seed}`);
  await writeFile(join(folder, 'faults.log'), drill.diary.join('\n'));
  await writeFile(join(folder, 'breaches.json'), JSON.stringify(breaches, null, 2));
  for (const { name, output } of rig.instances) await writeFile(join(folder, `${name}.log`), output);
  return folder;
}

async function runDrill(seed: number, servers: Servers): Promise<void> {
  const random = new Random(String(seed));
  const rig = await buildRig(servers);
  const drill = new Drill(rig, random, PACE, options.verbose && ((line) => console.log(`Seed ${seed}: ${line}`)));
  const spanMs = options.faults * PACE.faultEveryMs;

  async function play() {
    await drill.start(spanMs);
    await drill.underLoad(() => drill.inflict(chooseFaults(options.faults, random)));
    const calmAt = Date.now();
    const breaches = await drill.settle(RECOVERY_MS);
    const seconds = Math.round((Date.now() - calmAt) / 1000);
    return { breaches: [...breaches, ...(await checkShutdown(rig))], seconds };
  }

  try {
    const { breaches, seconds } = await withDeadline(play(), spanMs + RECOVERY_MS + OVERRUN_MS).catch((error) => ({
      breaches: [{ guarantee: 'not recovered', detail: `The drill did not end: ${describeError(error)}` }],
    }));

    for (const name of drill.struck) faultTotals[name] = (faultTotals[name] ?? 0) + 1;
    for (const [name, count] of Object.entries(drill.counts())) workTotals[name] = (workTotals[name] ?? 0) + count;
    if (breaches.length === 0)
      return console.log(`Seed ${seed}: ${drill.struck.length} faults, all well after ${seconds} s`);
    failedSeeds.push(seed);
    console.log(`Seed ${seed} FAILED. Its logs are in ${await keepEvidence(seed, drill, rig, breaches)}`);
    for (const { guarantee, detail } of breaches.slice(0, BREACHES_SHOWN)) console.log(`  ${guarantee}: ${detail}`);
  } finally {
    await drill.close();
  }
}

async function runLane(): Promise<void> {
  const servers = await startServers();
  try {
    while (seeds.length > 0) await runDrill(seeds.shift(), servers);
  } finally {
    await servers.close();
  }
}

if (options.soak) {
  const servers = await startServers();
  process.exit((await soak(servers, options.soak).finally(servers.close)) ? 0 : 1);
}

await Promise.all(Array.from({ length: Math.min(options.parallel, options.drills) }, runLane));
console.table(faultTotals);
console.table(workTotals);
const faults = Object.values(faultTotals).reduce((sum, count) => sum + count, 0);
console.log(`${options.drills} drills, ${faults} faults. Failed seeds: ${failedSeeds.join(', ') || 'none'}.`);
process.exit(failedSeeds.length > 0 ? 1 : 0);
