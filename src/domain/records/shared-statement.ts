import { randomUUID } from 'node:crypto';
import type { LimitFunction } from 'p-limit';
import type { QueryArrayConfig, QueryArrayResult } from 'pg';
import { Batcher } from '../../db/batcher.js';
import type { Sql } from '../../db/sql.js';
import { textColumns } from '../../db/text-array.js';
import { LOCK_NOT_AVAILABLE, sqlStateOf } from '../../support/errors.js';
import type { Sharing } from './record-sql.js';
import type { TextRow } from './saved-record.js';

/** One caller's inputs to a statement. */
export type Inputs = (string | null)[];
export type TextResult = QueryArrayResult<TextRow>;
export type Statement = Pick<QueryArrayConfig, 'name' | 'text' | 'values'>;

/** Sending a row this large would hold up the small ones behind it. */
const LARGEST_SHARED_ROW = 250_000;
const MAX_SHARED_BYTES = 1_000_000;
const MAX_SHARED_ROWS = 200;

const asText = { getTypeParser: () => String } as unknown as QueryArrayConfig['types'];

export function queryAsText(sql: Sql, { name, text, values }: Statement): Promise<TextResult> {
  return sql.query({ name, text, values, rowMode: 'array', types: asText } as QueryArrayConfig) as Promise<TextResult>;
}

interface Options<Output> {
  sql: (sharing: Sharing) => string;
  /** Gives one output for each caller. */
  run: (statement: Statement, callers: number) => Promise<Output[]>;
  /** Bounds the connections that callers who go alone can take from everyone else. */
  alone: LimitFunction;
  prepared: boolean;
  lanes: number;
}

/** A statement that concurrent callers share. One whose row is locked or large steps out and goes alone. */
export class SharedStatement<Output> {
  private readonly batcher: Batcher<Inputs, Output>;

  constructor(private readonly options: Options<Output>) {
    const [name, text] = [options.prepared ? randomUUID() : undefined, options.sql('shared')];
    this.batcher = new Batcher({
      run: (callers) => options.run({ name, text, values: textColumns(callers) }, callers.length),
      sizeOf,
      maxRows: MAX_SHARED_ROWS,
      maxBytes: MAX_SHARED_BYTES,
      lanes: options.lanes,
    });
  }

  run(inputs: Inputs): Promise<Output> {
    if (sizeOf(inputs) > LARGEST_SHARED_ROW) return this.runAlone(inputs);
    return this.batcher.add(inputs).catch((error: unknown) => {
      if (sqlStateOf(error) === LOCK_NOT_AVAILABLE) return this.runAlone(inputs);
      throw error;
    });
  }

  async runAlone(inputs: Inputs): Promise<Output> {
    const { sql, run, alone } = this.options;
    const [output] = await alone(() => run({ text: sql('alone'), values: textColumns([inputs]) }, 1));
    return output as Output;
  }
}

function sizeOf(inputs: Inputs): number {
  return inputs.reduce((sum, text) => sum + (text?.length ?? 0), 0);
}
