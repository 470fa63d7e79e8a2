import { startBankHolidaysStandIn } from '../../src/local/stand-ins/bank-holidays.js';
import { SurveyServicesStandIn } from '../../src/local/stand-ins/survey-services/index.js';
import { setScene } from '../../test/console/scene.js';
import { startEveryArea } from '../../test/console/support.js';
import { startCountingPostgres } from '../../test/operations/statement-meter.js';
import { freePort } from '../../test/support/servers.js';
import type { Bench } from '../harness.js';
import { addWholeHistory } from './history.js';
import { countStatements, measure, type Cost } from './measure.js';

const SLOWEST_OF_EACH_KIND = 2;
/** Deeper indexes and fuller pages account for less than this. */
const GROWTH_BLOCKS = 5000;

export async function run(bench: Bench): Promise<void> {
  const { only } = bench.options;
  const [postgres, holidays, surveys] = await Promise.all([
    startCountingPostgres(),
    startBankHolidaysStandIn(),
    SurveyServicesStandIn.start(),
  ]);
  const setting = await startEveryArea({
    ...surveys.env,
    DATABASE_URL: postgres.url,
    BANK_HOLIDAYS_URL: holidays.url,
    RECORDS_PORT: String(await freePort()),
    MAX_PAYLOAD_SIZE: '2mb',
    FILING_SITE: 'true',
    API_TOKEN: 'token-for-the-benchmark-0123456789',
  });
  const { docket } = setting;
  try {
    await setScene(setting);
    // Nothing runs unasked, so every statement counted belongs to the operation in hand.
    await docket.sql('update docket.schedules set paused = true');
    const small = await measure(docket, only);
    await addWholeHistory(docket, bench.scaled(1_000_000));
    const lists = await countStatements(docket);
    report(bench, small, await measure(docket, only));

    const [{ name, one, full }] = lists.toSorted((a, b) => b.full - b.one - (a.full - a.one));
    bench.figure(`Most statements added from a page of 1 to 100, by ${name}`, 'statements', full - one, { atMost: 10 });
  } finally {
    await setting.stop();
    await Promise.all([postgres.close(), holidays.close(), surveys.close()]);
  }
}

function report(bench: Bench, small: Map<string, Cost>, large: Map<string, Cost>): void {
  console.log(`  Of ${large.size} operations, the slowest of each kind and all that grow with the history:`);
  const shown: { kind: string; field: string }[] = [];
  for (const [name, { kind, ms, blocks }] of [...large].sort(([, a], [, b]) => b.ms - a.ms)) {
    const before = small.get(name)!;
    const grows = blocks - before.blocks > GROWTH_BLOCKS;
    // A query is shown once, with its slowest filters.
    const [field] = name.split('(');
    if (shown.some((other) => other.field === field)) continue;
    if (!grows && shown.filter((other) => other.kind === kind).length >= SLOWEST_OF_EACH_KIND) continue;
    shown.push({ kind, field });
    const label = grows ? `${name}, which grows to ${blocks.toLocaleString('en-GB')} blocks` : name;
    bench.compare(label, 'ms', ms, { name: 'with no history', value: before.ms });
  }
}
