import { readFileSync } from 'node:fs';

type Target = { atLeast: number } | { atMost: number };

const format = (value: number): string => value.toLocaleString('en-GB', { maximumSignificantDigits: 3 });

function verdict(value: number, unit: string, target?: Target): { text: string; met: boolean } {
  if (!target) return { text: '', met: true };
  const [met, bound] =
    'atLeast' in target
      ? [value >= target.atLeast, `≥ ${target.atLeast}`]
      : [value <= target.atMost, `≤ ${target.atMost}`];
  return { text: `  [${bound}${unit}: ${met ? 'met' : 'MISSED'}]`, met };
}

/** What each benchmark is given: its size, and one way to print a figure. */
export class Bench {
  readonly missed: string[] = [];

  constructor(
    /** 1 is the size that the targets are stated for. */
    readonly scale: number,
    /** Further command-line options, such as `--peer URL`. */
    readonly options: Record<string, string | undefined>,
  ) {}

  scaled(count: number): number {
    return Math.max(1, Math.round(count * this.scale));
  }

  /** Docket beside a baseline from the same run. The target applies to Docket's figure divided by the baseline's. */
  compare(
    name: string,
    unit: string,
    docket: number,
    baseline: { name: string; value: number },
    target?: Target,
  ): void {
    const ratio = docket / baseline.value;
    const figures = `${format(docket)} ${unit}; ${baseline.name} ${format(baseline.value)} ${unit}; ratio ${format(ratio)}x`;
    this.print(name, figures, verdict(ratio, 'x', target));
  }

  /** A figure with a bound of its own, such as memory or latency. */
  figure(name: string, unit: string, value: number, target?: Target): void {
    this.print(name, `${format(value)} ${unit}`, verdict(value, ` ${unit}`, target));
  }

  private print(name: string, figures: string, { text, met }: { text: string; met: boolean }): void {
    if (!met) this.missed.push(name);
    console.log(`  ${name}: ${figures}${text}`);
  }
}

export async function secondsTaken(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN;
}

/** Milliseconds for each of so many calls, made one after another. */
export async function latencies(count: number, call: (index: number) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) times.push(1000 * (await secondsTaken(() => call(index))));
  return times;
}

/** The most memory that a process has had resident. Linux only. */
export function peakMegabytes(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
