import { setTimeout } from 'node:timers/promises';
import type { Bench } from '../harness.js';
import {
  docketGraphQL,
  OPERATIONS,
  postGraphile,
  rest,
  sessionFor,
  type Dialect,
  type Operation,
  type Row,
} from './calls.js';
import { load, type Measurement, type Target } from './load.js';
import { startBaseline, startPostGraphile } from './peers.js';
import { addDrafts, sampleRows, startInstallation } from './set-up.js';

const ROWS = 100_000;
const PEER_ROWS = 2000;
const CONNECTIONS = 64;
const SECONDS = 4;
const LONE_SECONDS = 1;

interface Contender {
  target: Target;
  dialect: Dialect;
  rows: Row[];
}

/** A peer has a database of its own, so its rows go in through its API. */
async function seedPeer(url: string, count: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (let number = 0; number < count; number++) {
    const body = JSON.stringify({ email: `${crypto.randomUUID()}@example.com`, session: sessionFor(number) });
    const response = await fetch(new URL('/saved_applications', url), {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    });
    if (!response.ok)
      throw new Error(`${url} answered ${response.status}: it needs a table saved_applications(email, session)`);
    rows.push(...((await response.json()) as Row[]));
  }
  return rows;
}

/** `--peer URL` takes the baseline's place. `--only read,create` chooses operations. */
export async function run(bench: Bench): Promise<void> {
  const { docket, stop, ...targets } = await startInstallation();
  const { peer, only } = bench.options;
  const servers = [await startBaseline(docket.env.DATABASE_URL), await startPostGraphile(docket.env.DATABASE_URL)];

  async function measure(
    { target, dialect, rows }: Contender,
    operation: Operation,
    connections: number,
    seconds: number,
  ): Promise<Measurement> {
    const calls = rows.map(dialect[operation]);
    const milliseconds = 1000 * seconds * Math.min(Math.max(bench.scale, 0.4), 1);
    const run = (): Promise<Measurement> => load(target, calls, connections, () => setTimeout(milliseconds));
    // No contender pays for the dead rows of the one before it, or for its own warming up.
    await docket.sql('vacuum saved_applications');
    await docket.sql('checkpoint');
    await run();
    return run();
  }

  try {
    await addDrafts(docket, bench.scaled(ROWS), '0');
    const rows = await sampleRows(docket);
    const name = peer ?? 'Express and knex';
    const contenders: Contender[] = [
      peer
        ? { target: { url: peer }, dialect: rest, rows: await seedPeer(peer, bench.scaled(PEER_ROWS)) }
        : { target: servers[0], dialect: rest, rows },
      { target: targets.rest, dialect: rest, rows },
      { target: targets.graphql, dialect: docketGraphQL, rows },
      { target: servers[1], dialect: postGraphile, rows },
    ];

    for (const operation of OPERATIONS.filter((one) => !only || only.split(',').includes(one))) {
      const rates: number[] = [];
      for (const contender of contenders)
        rates.push((await measure(contender, operation, CONNECTIONS, SECONDS)).perSecond);
      const [baseline, restRate, graphqlRate, postGraphileRate] = rates;
      const isRead = operation === 'read' || operation === 'look-up';
      bench.compare(`REST ${operation}`, '/s', restRate, { name, value: baseline }, { atLeast: isRead ? 8 : 5 });
      bench.compare(`GraphQL ${operation}`, '/s', graphqlRate, { name, value: baseline }, { atLeast: 4 });
      bench.compare(
        `GraphQL ${operation} beside PostGraphile`,
        '/s',
        graphqlRate,
        { name: 'PostGraphile', value: postGraphileRate },
        { atLeast: 2 },
      );

      const times: number[] = [];
      for (const contender of contenders.slice(0, 3))
        times.push((await measure(contender, operation, 1, LONE_SECONDS)).medianMs);
      const [baselineMs, restMs, graphqlMs] = times;
      bench.compare(`lone REST ${operation}`, 'ms', restMs, { name, value: baselineMs }, { atMost: 1 });
      bench.figure(`lone GraphQL ${operation}, less the baseline's`, 'ms', graphqlMs - baselineMs, { atMost: 1 });
    }
  } finally {
    for (const server of servers) server.stop();
    await stop();
  }
}
