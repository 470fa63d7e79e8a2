import { Redis } from 'ioredis';
import type { Breach } from './guarantees.js';
import type { Rig } from './rig.js';

const notRecovered = (detail: string): Breach => ({ guarantee: 'not recovered', detail });

/** Every process is still the one that the drill last started, nothing waits, and nothing needs a person. */
export async function checkRecovery({ instances, callers, env }: Rig): Promise<Breach[]> {
  const problems: string[] = [];
  for (const instance of instances) {
    if (instance.crash) problems.push(`${instance.name} ended with ${instance.crash}`);
    else if (!(await instance.fetch('/readyz')).ok) problems.push(`${instance.name} is not ready`);
  }
  for (const { summary } of await callers.call('{ concerns { summary } }')) problems.push(summary);
  for (const { name, count } of await callers.call('{ backlogs { name count } }')) {
    if (count > 0) problems.push(`${name}: ${count} waiting`);
  }
  const [wanted, found] = [(await callers.call('{ schedules { name } }')).length, await countSchedulers(env.REDIS_URL)];
  if (found !== wanted) problems.push(`Redis has ${found} of ${wanted} schedulers`);
  return problems.map(notRecovered);
}

/** A job that is stuck in one worker is hidden by the other, until its process is asked to stop. */
export async function checkShutdown({ instances }: Rig): Promise<Breach[]> {
  const codes = await Promise.all(instances.map((instance) => instance.kill('SIGTERM')));
  return instances
    .filter((_, index) => codes[index] !== 0)
    .map(({ name }) => notRecovered(`${name} did not stop cleanly`));
}

async function countSchedulers(url: string): Promise<number> {
  const redis = new Redis(url);
  try {
    const [key] = await redis.keys('docket:*:jobs:repeat');
    return key ? await redis.zcard(key) : 0;
  } finally {
    redis.disconnect();
  }
}

export async function flushRedis(url: string): Promise<void> {
  const redis = new Redis(url);
  await redis.flushall().finally(() => redis.disconnect());
}
