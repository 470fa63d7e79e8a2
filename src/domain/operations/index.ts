import { checkRedis } from '../../gateways/redis.js';
import { describeError } from '../../support/errors.js';
import { withDeadline } from '../../support/time.js';
import type { Actor } from '../access/actor.js';
import type { Area, Backlog, Concern, Core, OutsideService, SearchHit, Throughput } from '../area.js';
import { Erasure } from './erasure.js';
import { RestoreHold } from './restore-hold.js';
import { Pulse } from './pulse.js';
import { Schedules } from './schedules.js';

export enum ConnectionState {
  UP = 'UP',
  DOWN = 'DOWN',
  OFF = 'OFF',
}

export interface ConnectionStatus {
  name: string;
  state: ConnectionState;
  detail: string | null;
}

const CHECK_DEADLINE_MS = 5000;
const MAX_SEARCH_LENGTH = 200;

export async function checkService({ name, check, advice }: OutsideService): Promise<ConnectionStatus> {
  if (!check) return { name, state: ConnectionState.OFF, detail: advice };
  try {
    await withDeadline(check(), CHECK_DEADLINE_MS);
    return { name, state: ConnectionState.UP, detail: null };
  } catch (error) {
    return { name, state: ConnectionState.DOWN, detail: `${describeError(error).replace(/\.$/, '')}. ${advice}` };
  }
}

/** The view across all areas: what needs a person, what is waiting, and what can be reached. */
export class Operations {
  readonly schedules: Schedules;
  readonly pulse: Pulse;
  readonly restoreHold: RestoreHold;
  readonly erasure: Erasure;

  constructor(
    private readonly core: Core,
    readonly areas: Area[],
  ) {
    this.schedules = new Schedules(core);
    this.pulse = new Pulse(core.changes);
    this.restoreHold = new RestoreHold(core, areas);
    this.erasure = new Erasure(areas);
  }

  async installationId(): Promise<string> {
    return (await this.core.db.one<{ id: string }>('select id from docket.installation')).id;
  }

  /** Oldest first. */
  async concerns(): Promise<Concern[]> {
    const [held, all] = await Promise.all([this.restoreHold.concerns(), this.gather((area) => area.concerns?.())]);
    // A hold makes many schedules overdue, and is the one thing to fix.
    all.push(...(held.length > 0 ? held : await this.schedules.concerns()));
    const age = ({ since }: Concern): number => since?.getTime() ?? Date.now();
    return all.sort((a, b) => age(a) - age(b));
  }

  backlogs(): Promise<Backlog[]> {
    return this.gather((area) => area.backlogs?.());
  }

  throughput(since: Date): Promise<Throughput[]> {
    return this.gather((area) => area.throughput?.(since));
  }

  outsideServices(): OutsideService[] {
    const { db, settings } = this.core;
    return [
      { name: 'Postgres', check: () => db.check(), advice: 'Check DATABASE_URL, and that Postgres is running.' },
      {
        name: 'Redis',
        check: () => checkRedis(settings.redisUrl),
        advice: 'Check REDIS_URL, and that Redis is running.',
      },
      ...this.areas.flatMap((area) => area.outsideServices?.() ?? []),
    ];
  }

  connections(): Promise<ConnectionStatus[]> {
    return Promise.all(this.outsideServices().map(checkService));
  }

  async search(text: string, actor: Actor): Promise<SearchHit[]> {
    const wanted = text.trim().slice(0, MAX_SEARCH_LENGTH);
    return wanted ? this.gather((area) => area.search?.(wanted, actor)) : [];
  }

  private async gather<Item>(ask: (area: Area) => Promise<Item[]> | undefined): Promise<Item[]> {
    return (await Promise.all(this.areas.map(async (area) => (await ask(area)) ?? []))).flat();
  }
}
