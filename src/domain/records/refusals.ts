import type { DatabaseError } from 'pg';
import type { Sql } from '../../db/sql.js';
import { Refusal, sqlStateOf, type Problem } from '../../support/errors.js';
import { columnProblem, type Change } from './column-values.js';
import { cast } from './record-sql.js';
import type { Column, Table } from './table.js';

// Postgres's own messages quote SQL and people's data, so none of them is passed on.

const isBadValue = (error: unknown): boolean => /^(22|54001)/.test(sqlStateOf(error) ?? '');

const RAISED = 'P0001';

const refusedByTrigger = ({ name }: Table, field: string): Refusal =>
  Refusal.because('INVALID', `A trigger on ${name} refused this`, [field]);

export class MalformedKey extends Refusal {
  constructor(table: Table) {
    super(Refusal.because('NOT_FOUND', `That is not a possible key of ${table.name}`, ['key']).problems);
  }
}

/** For statements whose only input is a key. */
export function explainKey(error: unknown, table: Table): unknown {
  if (sqlStateOf(error) === RAISED) return refusedByTrigger(table, 'key');
  if (/^23(503|001)/.test(sqlStateOf(error) ?? '')) {
    return Refusal.because('IN_USE', `Rows in ${(error as DatabaseError).table} still refer to this record`, ['key']);
  }
  return isBadValue(error) ? new MalformedKey(table) : error;
}

export function explainFilter(error: unknown): unknown {
  return isBadValue(error) ? Refusal.because('INVALID', 'A value, time or cursor does not suit its column') : error;
}

export function explainTimeout(error: unknown): unknown {
  const timedOut = sqlStateOf(error) === '57014';
  return timedOut
    ? Refusal.because('UNAVAILABLE', 'The database did not answer within REQUEST_TIMEOUT, and nothing was changed')
    : error;
}

/** Turns Postgres's refusal of a write into one that names the columns. Any other error is returned as it is. */
export async function explainWrite(error: unknown, table: Table, change: Change, sql: Sql): Promise<unknown> {
  const { column = 'A column', constraint = '', table: guarded } = error as DatabaseError;
  const broken = (code: 'TAKEN' | 'NOT_FOUND' | 'INVALID', complaint: string): Refusal => {
    const columns = table.structure.constraints[constraint] ?? [];
    if (columns.length === 0) return Refusal.because(code, `The record breaks the constraint ${constraint}`, ['data']);
    return new Refusal(columns.map((name) => columnProblem(code, name, complaint)));
  };

  switch (sqlStateOf(error)) {
    case '23502':
      return new Refusal([columnProblem('REQUIRED', column, 'is required')]);
    case '23505':
    case '23P01':
      return broken('TAKEN', 'is already used by another record');
    case '23503':
      if (guarded === table.name) return broken('NOT_FOUND', 'refers to a row that does not exist');
      return Refusal.because('IN_USE', `Rows in ${guarded} refer to a value that this would change`, ['data']);
    case '23514':
      return broken('INVALID', `breaks the constraint ${constraint}`);
    case RAISED:
      return refusedByTrigger(table, 'data');
    case '428C9':
      return Refusal.because('INVALID', 'A column that the database generates cannot be written', ['data']);
    case '54000':
      return Refusal.because('TOO_LARGE', 'A value is too long for its index', ['data']);
  }
  if (!isBadValue(error)) return error;

  // Postgres does not say which value it could not take, so each is offered alone.
  const problems: Problem[] = [];
  for (const [index, candidate] of change.columns.entries()) {
    problems.push(...(await problemsWith(candidate, change.texts[index] ?? null, sql)));
  }
  return problems.length > 0
    ? new Refusal(problems)
    : Refusal.because('INVALID', 'A value does not fit its column', ['data']);
}

async function problemsWith(column: Column, text: string | null, sql: Sql): Promise<Problem[]> {
  const { name, type, maxLength } = column;
  if (text === null) return [];
  if (text.includes('\0')) return [columnProblem('INVALID', name, 'cannot hold a NUL character')];
  try {
    const { length } = await sql.one<{ length: number }>(`select length((${cast('$1::text', column)})::text)`, [text]);
    const tooLong = maxLength !== null && length > maxLength;
    return tooLong ? [columnProblem('TOO_LARGE', name, `must be ${maxLength} characters or fewer`)] : [];
  } catch (error) {
    if (!isBadValue(error)) throw error;
    const tooDeep = sqlStateOf(error) === '54001';
    return [
      tooDeep
        ? columnProblem('TOO_LARGE', name, 'is nested too deeply')
        : columnProblem('INVALID', name, `must be a valid ${type}`),
    ];
  }
}
