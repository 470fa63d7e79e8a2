import type { Fault as NotifyFault } from '../../src/local/stand-ins/notify/faults.js';
import { pause } from '../../src/support/time.js';
import type { Instance } from './instance.js';
import type { Random } from './random.js';
import { flushRedis } from './recovery.js';
import type { Rig } from './rig.js';

export interface Fault {
  /** Faults on one target wait their turn. Others overlap. */
  target: string;
  /** Breaks it, and resolves when the cause has gone. False means that no traffic came for it to hit. */
  run(): Promise<boolean | void>;
}

/** Past the longest lease, which is 30 s. */
const FREEZE_MS = 35_000;
const AMBUSH_MS = 12_000;
/** An SFTP login takes about 3,000 bytes, and a file of instructions some 15,000. */
const MID_FILE_BYTES = [4000, 12_000] as const;

/** Resolves to whether the event came in time. */
const inTime = (event: Promise<unknown>) => Promise.race([event.then(() => true), pause(AMBUSH_MS).then(() => false)]);

/** Holds back the replies to a process that is part-way through something, and strikes at that moment. */
async function ambush(instance: Instance, random: Random, strike: () => unknown): Promise<void> {
  const { postgres, notify, sftp } = instance.links;
  const moments = [
    [postgres, random.between(1, 5000)],
    [notify, 1],
    [sftp, random.between(...MID_FILE_BYTES)],
  ] as const;
  const [link, bytes] = instance.name.startsWith('api') ? moments[0] : random.pick(moments);
  await inTime(link.after(bytes, 'stall'));
  await strike();
  link.restore();
}

function onProcess(
  group: 'apis' | 'workers' | 'instances',
  run: (instance: Instance, random: Random) => Promise<void>,
) {
  return (rig: Rig, random: Random): Fault => {
    const instance = random.pick(rig[group]);
    return { target: instance.name, run: () => run(instance, random) };
  };
}

async function killAndRevive(instance: Instance, random: Random): Promise<void> {
  await ambush(instance, random, () => instance.kill());
  await pause(random.between(0, 3000));
  await instance.revive();
}

function restart(target: 'postgres' | 'redis' | 'rabbitmq', crashSignal: string) {
  return ({ servers }: Rig, random: Random): Fault => ({
    target,
    async run() {
      await servers[target].stop(random.pick([crashSignal, undefined]));
      await pause(random.between(0, 5000));
      await servers[target].start();
    },
  });
}

/** Open connections never carry another byte, and neither end is told. New ones work. */
function silence(server: 'postgres' | 'redis' | 'rabbitmq') {
  return ({ instances }: Rig): Fault => ({
    target: server,
    run: async () => instances.forEach(({ links }) => links[server].abandon()),
  });
}

function breakUpload(how: 'cut' | 'stall' | 'dropReplies', lastsMs: number) {
  return ({ workers }: Rig, random: Random): Fault => ({
    target: 'sftp',
    async run() {
      const bytes = random.between(...MID_FILE_BYTES);
      const hit = await inTime(Promise.race(workers.map(({ links }) => links.sftp.after(bytes, how))));
      if (hit) await pause(lastsMs);
      for (const { links } of workers) links.sftp.restore();
      return hit;
    },
  });
}

function upsetNotify(fault: NotifyFault) {
  return ({ notify }: Rig, random: Random): Fault => ({
    target: 'notify',
    async run() {
      let onHit;
      const hit = new Promise((resolve) => (onHit = resolve));
      const remove = notify.inject({ ...fault, times: random.between(1, 5), before: async () => onHit() });
      return inTime(hit).finally(() => pause(1000).then(remove));
    },
  });
}

export const FAULTS = {
  'kill an API': onProcess('apis', killAndRevive),
  'kill a worker': onProcess('workers', killAndRevive),
  'freeze a worker': onProcess('workers', async (instance, random) => {
    await ambush(instance, random, () => instance.process.kill('SIGSTOP'));
    await pause(FREEZE_MS + random.between(0, 10_000));
    instance.process.kill('SIGCONT');
  }),
  'redeploy a process': onProcess('instances', async (instance) => {
    await instance.kill('SIGTERM');
    await instance.revive();
  }),
  'restart Postgres': restart('postgres', 'QUIT'),
  'restart Redis': restart('redis', 'KILL'),
  'restart RabbitMQ': restart('rabbitmq', 'KILL'),
  'flush Redis': ({ env }: Rig): Fault => ({ target: 'redis', run: () => flushRedis(env.REDIS_URL) }),
  'silence Postgres': silence('postgres'),
  'silence Redis': silence('redis'),
  'silence RabbitMQ': silence('rabbitmq'),
  'drop SFTP mid-file': breakUpload('cut', 1000),
  'stall SFTP mid-file': breakUpload('stall', FREEZE_MS),
  'Notify times out': upsetNotify({ reply: 'silence' }),
  'Notify accepts, then times out': upsetNotify({ accept: true, reply: 'silence' }),
  'Notify loses replies': upsetNotify({ accept: true, reply: 'reset' }),
  'Notify rate-limits': upsetNotify({
    reply: {
      status: 429,
      type: 'RateLimitError',
      message: 'Exceeded rate limit for key type LIVE of 3000 requests per 60 seconds',
    },
  }),
};

export type FaultName = keyof typeof FAULTS;

/** Deals from a shuffled pack, so that no kind comes twice until every kind has come. */
export function chooseFaults(count: number, random: Random): FaultName[] {
  const names = Object.keys(FAULTS) as FaultName[];
  return Array.from({ length: Math.ceil(count / names.length) }, () => random.shuffled(names))
    .flat()
    .slice(0, count);
}
