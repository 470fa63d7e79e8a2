export type Guarantee =
  | 'write lost'
  | 'write doubled'
  | 'letter lost'
  | 'letter doubled'
  | 'letter unwanted'
  | 'e-mail lost'
  | 'e-mail doubled'
  | 'e-mail unwanted'
  | 'unexpired record deleted'
  | 'expired record kept'
  | 'subscriber stale'
  | 'not recovered';

export interface Breach {
  guarantee: Guarantee;
  detail: string;
}

/** Keeps Docket busy, remembers what it was told, and holds Docket to it. It never looks in the database. */
export interface Load {
  start?(): Promise<void>;
  /** One small piece of work. Steps overlap. */
  step?(): Promise<void>;
  check(): Promise<Breach[]>;
  /** What was acknowledged, for the report. */
  counts?(): Record<string, number>;
  close?(): Promise<void>;
}

/** How many times something must arrive. "At most once" is for what was called off while it may have been on its way. */
export type Due = 'once' | 'never' | 'at most once';

export function compareArrivals(kind: 'letter' | 'e-mail', due: Map<string, Due>, arrived: string[]): Breach[] {
  const counts = new Map<string, number>();
  for (const key of arrived) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...new Set([...due.keys(), ...arrived])].flatMap((key): Breach[] => {
    const [count, expected] = [counts.get(key) ?? 0, due.get(key) ?? 'never'];
    const detail = `${key.slice(0, 60)} arrived ${count} times`;
    if (count > 1) return [{ guarantee: `${kind} doubled`, detail }];
    if (count === 0 && expected === 'once') return [{ guarantee: `${kind} lost`, detail }];
    return count === 1 && expected === 'never' ? [{ guarantee: `${kind} unwanted`, detail }] : [];
  });
}
