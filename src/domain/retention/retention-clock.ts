import { type BusinessDays, type Calendar, everyDay } from './calendar.js';
import type { Day, Zone } from './days.js';
import { certainCutoffDay, cutoffDay, expiryDay, type RetentionRule } from './rule.js';

/** Applies rules in one time zone, with the latest known holidays. Both expiry dates and deletion come from here. */
export class RetentionClock {
  constructor(
    readonly zone: Zone,
    public businessDays: BusinessDays,
  ) {}

  expiry(rule: RetentionRule, anchor: Day): Day {
    return expiryDay(anchor, rule.days, this.calendar(rule));
  }

  /** Rows anchored before this instant show an expiry date earlier than `today`. */
  expiredBefore(rule: RetentionRule, today: Day): string {
    return this.zone.startOf(cutoffDay(today, rule.days, this.calendar(rule)));
  }

  /** The same, except for rows that a holiday not yet listed could give longer to live. */
  deletableBefore(rule: RetentionRule, today: Day): string {
    const cutoff = certainCutoffDay(today, rule.days, this.calendar(rule));
    return cutoff === null ? '-infinity' : this.zone.startOf(cutoff);
  }

  private calendar({ period }: RetentionRule): Calendar {
    return period === 'business' ? this.businessDays : everyDay;
  }
}
