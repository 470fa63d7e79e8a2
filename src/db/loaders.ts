import type { EntitySchema, FilterQuery } from '@mikro-orm/core';
import DataLoader from 'dataloader';
import { isSerial, isUuid } from '../support/ids.js';
import type { Id } from './change-feed.js';
import type { Database } from './database.js';

interface Lookup<Row> {
  read: (keys: string[]) => Promise<Row[]>;
  keyOf: (row: Row) => Id;
  /** Keys that Postgres would refuse must be screened out, or they fail their batch-mates. */
  accepts?: (key: string) => boolean;
}

/**
 * Look-ups made in the same tick share one statement, whichever request or subscriber made them.
 * Nothing is cached, so one loader serves the whole process and is never stale.
 */
export function loadMany<Row>({ read, keyOf, accepts = () => true }: Lookup<Row>): (key: Id) => Promise<Row[]> {
  const loader = new DataLoader<string, Row[]>(
    async (keys) => {
      const found = new Map(keys.map((key) => [key, [] as Row[]]));
      for (const row of await read([...found.keys()])) found.get(String(keyOf(row)))?.push(row);
      return keys.map((key) => found.get(key) ?? []);
    },
    { cache: false },
  );
  return async (id) => {
    const key = String(id);
    if (!accepts(key) || key.includes('\0')) return [];
    return loader.load(accepts === isUuid ? key.toLowerCase() : key);
  };
}

export function loadOne<Row>(lookup: Lookup<Row>): (key: Id) => Promise<Row | null> {
  const load = loadMany(lookup);
  return async (key) => (await load(key))[0] ?? null;
}

/** Finds an entity by its UUID or serial `id`. A malformed id finds nothing. */
export function loadEntity<Row extends { id: Id }>(
  db: Database,
  entity: EntitySchema<Row>,
  idKind: 'uuid' | 'serial' = 'uuid',
): (id: Id) => Promise<Row | null> {
  return loadOne<Row>({
    read: (ids) => db.entities.find(entity, ids as FilterQuery<Row>),
    keyOf: (row) => row.id,
    accepts: idKind === 'uuid' ? isUuid : isSerial,
  });
}
