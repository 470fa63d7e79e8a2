import { pause } from '../../src/support/time.js';
import { openDeafSocket } from '../support/deaf-socket.js';
import { readMetrics } from '../support/metrics.js';
import { insist } from './callers.js';
import { Drill } from './drill.js';
import { Random } from './random.js';
import { buildRig, type Rig, type Servers } from './rig.js';

const PACE = { faultEveryMs: 3000, stepEveryMs: 600 };
const SAMPLE_MS = 5000;
const PERIODS = 5;
const ALLOWED_GROWTH = 1.1;
/** Frequent collection leaves in the heap only what is still held. */
const NODE_OPTIONS = '--expose-gc --import data:text/javascript,setInterval(gc,5000).unref()';
const SUBSCRIPTIONS = [
  'subscription { printRequestChanged { printRequest { actionId status fields { name value } } } }',
  'subscription { messageChanged { message { id status } } }',
];

const megabytes = (bytes: number) => Math.round(bytes / 2 ** 20);

/** Every second: subscribers that stop reading for good, one that keeps talking as well, and a burst of queries. */
async function pester({ callers }: Rig, until: AbortSignal): Promise<void> {
  for (let round = 0; !until.aborted; round++) {
    const sockets = await Promise.all([1, 2, 3].map(() => openDeafSocket(callers.next(), SUBSCRIPTIONS)));
    if (round % 10 === 0)
      for (let n = 0; n < 200; n++) sockets[0].say({ type: 'ping', payload: { n: 'x'.repeat(1e5) } });
    // Long after Docket should have given up on them.
    setTimeout(() => sockets.forEach((socket) => socket.terminate()), 120_000);
    // Five new operations, each often enough to be compiled, so that their cache is full early on.
    const query = (n: number) => `{ exportFiles(first: 5) { nodes { a${round}_${n % 5}: id } } }`;
    const queries = Array.from({ length: 40 }, (_, n) => query(n));
    await Promise.all([pause(1000), ...queries.map((text) => insist(() => callers.call(text)))]);
  }
}

/** The least that each process held, and the most that it had from the system, over a stretch of time. */
async function measure({ instances }: Rig, milliseconds: number) {
  const usage = instances.map(() => ({ held: Infinity, resident: 0 }));
  for (const end = Date.now() + milliseconds; Date.now() < end; await pause(SAMPLE_MS)) {
    for (const [index, figure] of (
      await Promise.all(instances.map((instance) => insist(() => readMetrics(instance))))
    ).entries()) {
      const held = figure('nodejs_heap_size_used_bytes') + figure('nodejs_external_memory_bytes');
      usage[index].held = Math.min(usage[index].held, held);
      usage[index].resident = Math.max(usage[index].resident, figure('process_resident_memory_bytes'));
    }
  }
  return usage;
}

/** The drill's load with no faults but ill-mannered clients. True if all work was done and memory stayed flat. */
export async function soak(servers: Servers, minutes: number): Promise<boolean> {
  const rig = await buildRig(servers, { NODE_OPTIONS });
  const drill = new Drill(rig, new Random('soak'), PACE);
  const periods = [];
  try {
    await drill.start(minutes * 60_000);
    const over = new AbortController();
    const watchMemory = async () => {
      while (periods.length < PERIODS) periods.push(await measure(rig, (minutes * 60_000) / PERIODS));
      over.abort();
    };
    await drill.underLoad(() => Promise.all([watchMemory(), pester(rig, over.signal)]));
    const breaches = await drill.settle(120_000);

    console.log('Megabytes held / resident, in each fifth of the soak:');
    const cells = (index) =>
      periods.map((usage) => `${megabytes(usage[index].held)} / ${megabytes(usage[index].resident)}`);
    console.table(Object.fromEntries(rig.instances.map(({ name }, index) => [name, cells(index)])));
    console.table(drill.counts());
    for (const { guarantee, detail } of breaches) console.log(`${guarantee}: ${detail}`);
    // Caches fill in the first two fifths.
    const grown = rig.instances.filter(
      (_, index) => periods.at(-1)[index].held > periods[2][index].held * ALLOWED_GROWTH,
    );
    console.log(
      grown.length > 0
        ? `Memory grew in ${grown.map(({ name }) => name).join(', ')}.`
        : 'No process grew by over a tenth.',
    );
    return breaches.length === 0 && grown.length === 0;
  } finally {
    await drill.close();
  }
}
