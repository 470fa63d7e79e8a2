import type { EntitySchema, FilterQuery, QueryOrderMap } from '@mikro-orm/core';
import { z } from 'zod';
import { Refusal } from '../support/errors.js';
import type { Database } from './database.js';

export const MAX_PAGE_SIZE = 100;

export interface PageRequest {
  first: number;
  after?: string | null;
}

export interface Page<Row> {
  nodes: Row[];
  hasNextPage: boolean;
  cursorOf(row: Row): string;
  /** Runs only if the caller asks for a total. */
  count: () => Promise<number>;
}

interface Source<Row, Key> {
  /** What a cursor must hold. */
  key: z.ZodType<Key>;
  keyOf: (row: Row) => Key;
  read: (after: Key | undefined, limit: number) => Promise<Row[]>;
  count: () => Promise<number>;
}

function decodeCursor<Key>(cursor: string, key: z.ZodType<Key>): Key {
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw Refusal.because('INVALID', '"after" is not a cursor from this list', ['after']);
  }
}

/** One page of any list that has a unique sort key. */
export async function readPage<Row, Key>({ first, after }: PageRequest, source: Source<Row, Key>): Promise<Page<Row>> {
  if (first < 1 || first > MAX_PAGE_SIZE) {
    throw Refusal.because('INVALID', `"first" must be from 1 to ${MAX_PAGE_SIZE}`, ['first']);
  }
  const rows = await source.read(after ? decodeCursor(after, source.key) : undefined, first + 1);
  return {
    nodes: rows.slice(0, first),
    hasNextPage: rows.length > first,
    cursorOf: (row) => Buffer.from(JSON.stringify(source.keyOf(row))).toString('base64url'),
    count: source.count,
  };
}

interface EntityList<Row> {
  /** Filters that are null or undefined are left out. */
  where?: { [Field in keyof Row | '$or' | '$and']?: unknown };
  /** A unique, whole-number column. */
  by: keyof Row & string;
  order?: 'asc' | 'desc';
}

/** One page of entities, newest first unless told otherwise. */
export function pageEntities<Row extends object>(
  db: Database,
  entity: EntitySchema<Row>,
  request: PageRequest,
  { where = {}, by, order = 'desc' }: EntityList<Row>,
): Promise<Page<Row>> {
  const filter = Object.fromEntries(Object.entries(where).filter(([, value]) => value !== undefined && value !== null));
  return readPage<Row, number>(request, {
    key: z.int(),
    keyOf: (row) => Number(row[by]),
    read: (after, limit) => {
      const beyond = after === undefined ? {} : { [by]: { [order === 'asc' ? '$gt' : '$lt']: after } };
      const orderBy = { [by]: order } as QueryOrderMap<Row>;
      return db.entities.find(entity, { $and: [filter, beyond] } as FilterQuery<Row>, { orderBy, limit });
    },
    count: () => db.entities.count(entity, filter as FilterQuery<Row>),
  });
}
