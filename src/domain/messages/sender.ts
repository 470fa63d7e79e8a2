import type { Lease } from '../../db/work-queue.js';
import { pause } from '../../support/time.js';
import type { Core } from '../area.js';
import type { Allowance } from './allowance.js';
import type { Courier } from './courier.js';
import { openLanes, type Lane } from './lanes.js';
import type { Ledger } from './ledger.js';
import { JOBS } from './names.js';
import type { Pauses } from './pauses.js';
import type { MessageQueue, QueuedMessage } from './queue.js';

interface Parts {
  queue: MessageQueue;
  allowance: Allowance;
  pauses: Pauses;
  courier: Courier;
  ledger: Ledger;
}

/** How long to wait for the rate limit, or for another worker's claim, before looking again. */
const LOOK_AGAIN_MS = 100;
/** Only a send can end a pause, so a probe takes a message that is ready for one, if there is any. */
const SENDABLE_FIRST = '(doubt_since, lease, cancel_reason) is null desc, due_at';

/** Keeps as many requests in flight as the limits allow. Each kind has its own slots, so bulk mail blocks no confirmation. */
export class Sender {
  private readonly inFlight = { CONFIRMATION: new Set<Promise<void>>(), BULK: new Set<Promise<void>>() };
  private readonly slots: number;
  private alarm = new AbortController();

  constructor(
    private readonly core: Core,
    private readonly parts: Parts,
  ) {
    this.slots = core.settings.messages.concurrency;
    core.changes.on('nudge', (jobs) => {
      if (jobs?.includes(JOBS.send)) this.alarm.abort();
    });
  }

  /** Sends until nothing more can go. */
  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) {
        this.alarm = new AbortController();
        const wasBusy = this.flights().length > 0;
        const anyDue = await this.fillSlots();
        if (!anyDue && !wasBusy) return;
        await pause(LOOK_AGAIN_MS, this.alarm.signal);
      }
    } finally {
      await Promise.all(this.flights());
    }
  }

  private flights(): Promise<void>[] {
    return [...this.inFlight.CONFIRMATION, ...this.inFlight.BULK];
  }

  /** Returns whether anything was due that today's limit allows. */
  private async fillSlots(): Promise<boolean> {
    const lanes = await openLanes(this.core.db, this.slots);
    const allowed = lanes.filter(({ kind, usedToday }) => usedToday < this.parts.allowance.dailyLimit(kind));
    for (const lane of allowed) await this.claimFrom(lane);
    return allowed.length > 0;
  }

  private async claimFrom({ kind, templateId, due, pauseIds }: Lane): Promise<void> {
    const { queue, allowance, pauses } = this.parts;
    const isProbe = pauseIds.length > 0;
    const wanted = Math.min(isProbe ? 1 : due, this.slots - this.inFlight[kind].size);
    if (wanted === 0 || (isProbe && !(await pauses.claimProbe(pauseIds)))) return;
    const granted = await allowance.take(kind, wanted);
    if (granted === 0) return;

    const askedAt = Date.now();
    const leases = await queue.claim(granted, {
      where: 'kind = $4 and template_id = $5',
      values: [kind, templateId],
      orderBy: isProbe ? SENDABLE_FIRST : 'due_at',
    });
    for (const lease of leases) this.launch(lease, askedAt, pauseIds);
    await allowance.giveBack(granted - leases.length);
  }

  private launch(lease: Lease<QueuedMessage>, askedAt: number, probed: string[]): void {
    const { courier, ledger } = this.parts;
    const flights = this.inFlight[lease.row.kind];
    const flight = courier
      .handle(lease, askedAt)
      .then((verdict) => ledger.record({ ...verdict, lease, probed }))
      .catch((err: unknown) =>
        this.core.log.error({ err, message: lease.row.id }, 'A message is left until its lease lapses'),
      )
      .finally(() => {
        flights.delete(flight);
        // Refilling half the slots at a time keeps claims large.
        if (flights.size <= this.slots / 2) this.alarm.abort();
      });
    flights.add(flight);
  }
}
