import { documentFor, fieldsOf, findIds, isPaged, requiredArgs, schema } from '../../test/operations/every-field.js';
import { meter } from '../../test/operations/statement-meter.js';
import type { TestDocket } from '../../test/support/docket.js';
import { latencies } from '../harness.js';
import { commands } from './commands.js';
import { idleJobs } from './jobs.js';
import { mutations } from './mutations.js';
import { queries, subscriptions } from './reads.js';
import { pages, recordRoutes } from './routes.js';

/** In the order of running: the mutations come last, since they clear away trouble and release the commands' hold. */
export const KINDS = { queries, subscriptions, pages, records: recordRoutes, jobs: idleJobs, commands, mutations };

export interface Cost {
  kind: string;
  ms: number;
  blocks: number;
}

/** What each operation costs, by name. One that can be repeated gets the better of two runs. */
export async function measure(docket: TestDocket, only?: string): Promise<Map<string, Cost>> {
  const costs = new Map<string, Cost>();
  for (const [kind, operations] of Object.entries(KINDS).filter(([kind]) => kind === (only ?? kind))) {
    for await (const { name, run, once } of operations(docket)) {
      const time = (): Promise<number[]> =>
        latencies(1, run).catch((cause: unknown) => Promise.reject(new Error(`${name} failed`, { cause })));
      const times = once ? [] : await time();
      const { blocks } = await meter(docket, async () => times.push(...(await time())));
      costs.set(name, { kind, ms: Math.min(...times), blocks });
    }
  }
  return costs;
}

/** The statements for a page of 1 and of 100, for each list. */
export async function countStatements(docket: TestDocket): Promise<{ name: string; one: number; full: number }[]> {
  const ids = await findIds(docket);
  const counts = [];
  for (const field of fieldsOf(schema.getQueryType()).filter(isPaged)) {
    const count = async (first: number): Promise<number> => {
      const args = { ...requiredArgs(field, ids), first };
      return (await meter(docket, () => docket.query(documentFor('query', field, args), args))).statements;
    };
    counts.push({ name: field.name, one: await count(1), full: await count(100) });
  }
  return counts;
}
