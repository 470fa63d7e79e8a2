import bytes from 'bytes';
import { CronExpressionParser } from 'cron-parser';
import { z } from 'zod';

export type Variables = Record<string, string | undefined>;
export type Mode = 'local' | 'deployed';

export class SettingsError extends Error {
  constructor(problems: string[]) {
    super(['Docket cannot start with these settings:', ...problems.map((problem) => `  - ${problem}`)].join('\n'));
  }
}

function isCron(expression: string): boolean {
  try {
    CronExpressionParser.parse(expression).next();
    return expression.trim().split(/\s+/).length >= 5;
  } catch {
    return false;
  }
}

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .transform((url) => url.replace(/\/+$/, ''));

export const port = z.coerce.number('must be a port number').int().min(0).max(65535);

/** Reads variables and gathers every problem, so that one failed start names them all. A blank value is unset. */
export class Environment {
  private readonly problems = new Set<string>();

  constructor(
    private readonly variables: Variables,
    readonly mode: Mode,
  ) {}

  get production(): boolean {
    return this.text('NODE_ENV') === 'production';
  }

  text(name: string): string | undefined {
    return this.variables[name]?.trim() ? this.variables[name] : undefined;
  }

  /** A bad value reads as undefined; `finish` stops it from being used. */
  read<Value>(name: string, schema: z.ZodType<Value>): Value {
    const text = this.text(name);
    const { data, error } = schema.safeParse(text);
    if (error) this.refuse(text === undefined ? `${name} is required` : `${name}: ${error.issues[0]?.message}`);
    return data as Value;
  }

  flag(name: string, fallback = false): boolean {
    return this.read(name, z.stringbool('must be true or false').default(fallback));
  }

  count(name: string, fallback: number, max = Number.MAX_SAFE_INTEGER): number {
    return this.read(name, z.coerce.number('must be a whole number').int().min(1).max(max).default(fallback));
  }

  /** How long something is kept. */
  days(name: string, fallback = 90): number {
    return this.count(name, fallback, 36_500);
  }

  size(name: string, fallback: string): number {
    const size = z.string().regex(/^\d+(\.\d+)? *([kmg]?b)?$/i, 'must be a size such as 100kb or 30mb');
    return bytes(this.read(name, size.default(fallback)) ?? fallback) ?? 0;
  }

  cron(name: string, fallback: string): string {
    return this.read(
      name,
      z.string().refine(isCron, 'must be a cron expression such as "0 * * * *"').default(fallback),
    );
  }

  /** Whether a feature's variables are all set. Setting only some of them is refused. */
  together(...names: string[]): boolean {
    const given = names.find((name) => this.text(name) !== undefined);
    const missing = names.filter((name) => this.text(name) === undefined);
    if (given) for (const name of missing) this.refuse(`${name} is required when ${given} is set`);
    return missing.length === 0;
  }

  refuse(problem: string): void {
    this.problems.add(problem);
  }

  finish(): void {
    if (this.problems.size > 0) throw new SettingsError([...this.problems]);
  }
}
