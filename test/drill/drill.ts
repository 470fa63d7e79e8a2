import { describeError } from '../../src/support/errors.js';
import { pause } from '../../src/support/time.js';
import { extendBankHolidays } from '../support/calendar.js';
import { FAULTS, type FaultName } from './faults.js';
import type { Breach, Load } from './guarantees.js';
import { FilingsLoad } from './loads/filings.js';
import { LettersLoad } from './loads/letters.js';
import { PlansLoad } from './loads/plans.js';
import { RecordsLoad } from './loads/records.js';
import { Subscribers } from './loads/subscribers.js';
import type { Random } from './random.js';
import { checkRecovery, flushRedis } from './recovery.js';
import type { Rig } from './rig.js';

export interface Pace {
  /** The average time from one fault to the next. */
  faultEveryMs: number;
  /** How often each load takes a step, on average, if Docket keeps up. */
  stepEveryMs: number;
}

const CLIENTS = 2;

/** Loads an installation, breaks it, and checks what came of it. */
export class Drill {
  /** The faults that struck, in the order in which they ended. */
  readonly struck: FaultName[] = [];
  readonly diary: string[] = [];
  private loads: Load[] = [];
  private readonly failedSteps: Breach[] = [];

  constructor(
    private readonly rig: Rig,
    private readonly random: Random,
    private readonly pace: Pace,
    private readonly onNote?: (line: string) => void,
  ) {}

  /** `spanMs` is about how long the load will last. */
  async start(spanMs: number): Promise<void> {
    const { rig, random } = this;
    await flushRedis(rig.env.REDIS_URL);
    await Promise.all(rig.instances.map((instance) => instance.revive()));
    await extendBankHolidays(rig.apis[0]);
    const subscribers = new Subscribers(rig);
    this.loads = [
      new RecordsLoad(rig, random.fork()),
      new FilingsLoad(rig, subscribers),
      new LettersLoad(rig, random.fork()),
      new PlansLoad(rig, spanMs),
      subscribers,
    ];
    for (const load of this.loads) await load.start?.();
  }

  /** Keeps the load on until the work has ended, and then until every client has its answer. */
  async underLoad(work: () => Promise<unknown>): Promise<void> {
    const over = new AbortController();
    const fail = (error) => this.failedSteps.push({ guarantee: 'not recovered', detail: describeError(error) });
    // Each client waits for its answer, so an outage or a slow machine builds no avalanche of retries.
    const client = async (load: Load) => {
      do await Promise.all([load.step().catch(fail), pause(CLIENTS * this.pace.stepEveryMs, over.signal)]);
      while (!over.signal.aborted);
    };
    const clients = this.loads.flatMap((load) =>
      load.step ? Array.from({ length: CLIENTS }, () => client(load)) : [],
    );
    await work().finally(() => over.abort());
    await Promise.all(clients);
  }

  async inflict(names: FaultName[]): Promise<void> {
    const busy = new Map<string, Promise<void>>();
    for (const name of names) {
      await pause(this.random.between(0, 2 * this.pace.faultEveryMs));
      const { target, run } = FAULTS[name](this.rig, this.random.fork());
      const strike = async () => {
        this.note(`${name} (${target}) begins`);
        const hit = (await run()) !== false;
        if (hit) this.struck.push(name);
        this.note(`${name} (${target}) ${hit ? 'ends' : 'found nothing to hit'}`);
      };
      const fail = (error) => void this.failedSteps.push({ guarantee: 'not recovered', detail: `${name}: ${error}` });
      busy.set(target, (busy.get(target) ?? Promise.resolve()).then(strike).catch(fail));
    }
    await Promise.all(busy.values());
  }

  /** Recovery goes first: once nothing waits, nothing more can arrive behind the other checks' backs. */
  async check(): Promise<Breach[]> {
    const breaches = [...this.failedSteps];
    for (const check of [() => checkRecovery(this.rig), ...this.loads.map((load) => () => load.check())]) {
      breaches.push(
        ...(await check().catch((error) => [{ guarantee: 'not recovered', detail: describeError(error) }])),
      );
    }
    return breaches;
  }

  /** Gives Docket time to put everything right by itself, and returns what is still wrong. */
  async settle(withinMs: number): Promise<Breach[]> {
    const deadline = Date.now() + withinMs;
    for (;;) {
      const breaches = await this.check();
      const crashed = this.rig.instances.some(({ crash }) => crash);
      if (breaches.length === 0 || crashed || Date.now() > deadline) return breaches;
      this.note(`${breaches.length} things are still wrong, such as: ${breaches[0].guarantee}, ${breaches[0].detail}`);
      await pause(this.pace.faultEveryMs * 2);
    }
  }

  counts(): Record<string, number> {
    const { printer, notify } = this.rig;
    const arrived = {
      'files printed': printer.files.length,
      'letters printed': printer.lines('').length,
      'e-mails sent': notify.emails.length,
    };
    return Object.assign({}, ...this.loads.map((load) => load.counts?.()), arrived);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.loads.map(async (load) => load.close?.()));
    await this.rig.close();
  }

  private note(text: string): void {
    const line = `${new Date().toISOString()} ${text}`;
    this.diary.push(line);
    this.onNote?.(line);
  }
}
