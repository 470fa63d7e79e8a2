export enum ProblemCode {
  REQUIRED = 'REQUIRED',
  INVALID = 'INVALID',
  TOO_LARGE = 'TOO_LARGE',
  NOT_FOUND = 'NOT_FOUND',
  TAKEN = 'TAKEN',
  IN_USE = 'IN_USE',
  STALE_VERSION = 'STALE_VERSION',
  WRONG_STATE = 'WRONG_STATE',
  CONFIRMATION_REQUIRED = 'CONFIRMATION_REQUIRED',
  IDEMPOTENCY_KEY_REUSED = 'IDEMPOTENCY_KEY_REUSED',
  NOT_CONFIGURED = 'NOT_CONFIGURED',
  UNAVAILABLE = 'UNAVAILABLE',
  RATE_LIMITED = 'RATE_LIMITED',
}

export interface Problem {
  code: ProblemCode;
  /** Path to the input at fault. */
  field?: string[];
  message: string;
}

/** A request that Docket understood and will not carry out. Its messages are written for the caller. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map(({ message }) => message).join('; '));
  }

  static because(code: `${ProblemCode}`, message: string, field?: string[]): Refusal {
    return new Refusal([{ code: ProblemCode[code], message, field }]);
  }

  static throwIfAny(problems: Problem[]): void {
    if (problems.length > 0) throw new Refusal(problems);
  }
}

export class Denied extends Error {
  constructor(
    readonly code: 'UNAUTHENTICATED' | 'FORBIDDEN',
    message: string,
  ) {
    super(message);
  }
}

export const LOCK_NOT_AVAILABLE = '55P03';

/** The SQLSTATE, if Postgres answered with an error and so rolled the statement back. */
export function sqlStateOf(error: unknown): string | undefined {
  const { severity, code } = (error ?? {}) as { severity?: string; code?: string };
  return severity === 'ERROR' ? code : undefined;
}

/** Whether the same input would fail again, as opposed to an outage that will pass. */
export function isRepeatable(error: unknown): boolean {
  return (
    [Refusal, TypeError, RangeError].some((kind) => error instanceof kind) ||
    /^(22|23|54)/.test(sqlStateOf(error) ?? '')
  );
}

/** A lost connection, a deadlock, a lock not given in time or a server short of something: no fault of the work. */
export function isPassing(error: unknown): boolean {
  const state = sqlStateOf(error);
  return state ? /^(08|40|53|55P03|57)/.test(state) : !isRepeatable(error);
}

/** Safe to log and store: a database error's own message can quote SQL and people's data. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { code, constraint, routine } = error as { code?: string; constraint?: string; routine?: string };
  if (sqlStateOf(error)) return `Database error ${code} (${constraint ?? routine})`;
  if ('sqlState' in error) return `Database error ${code ?? error.name}`;
  return error.message || (code ?? error.name);
}
