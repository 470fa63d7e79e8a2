import type { EntitySchema, FilterQuery, QueryOrderMap } from '@mikro-orm/core';
import { z } from 'zod';
import type { Database } from '../../db/database.js';
import { readPage, type Page, type PageRequest } from '../../db/paging.js';
import type { Sql } from '../../db/sql.js';

/** Field names are the code's own, in camel case. An undefined value is left alone. */
function asRecord(fields: object): { columns: string; json: string } {
  const entries = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, unknown] => [name.replace(/[A-Z]/g, '_$&').toLowerCase(), value]);
  return { columns: entries.map(([column]) => column).join(), json: JSON.stringify(Object.fromEntries(entries)) };
}

/** Gives nothing if a unique key is taken. */
export function insertRow<Row>(sql: Sql, table: string, fields: object): Promise<Row | undefined> {
  const { columns, json } = asRecord(fields);
  return sql.row(
    `insert into ${table} (${columns}) select ${columns} from jsonb_populate_record(null::${table}, $1)
     on conflict do nothing returning *`,
    [json],
  );
}

export async function updateRow(
  sql: Sql,
  table: string,
  key: { id: string } | { name: string },
  fields: object,
): Promise<void> {
  const { columns, json } = asRecord(fields);
  if (!columns) return;
  await sql.run(
    `update ${table} set (${columns}) = (select ${columns} from jsonb_populate_record(null::${table}, $1))
     where ${Object.keys(key).join()} = $2`,
    [json, ...Object.values(key)],
  );
}

export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  ) as Fields;
}

interface Listing {
  /** Filters that are null or undefined are left out. */
  where: object;
  order: 'asc' | 'desc';
  /** A quicker way to the total than counting rows. */
  count?: () => Promise<number>;
}

/** One page of entities whose UUIDs sort by age. */
export function pageById<Row extends { id: string }>(
  db: Database,
  entity: EntitySchema<Row>,
  request: PageRequest,
  { where, order, count }: Listing,
): Promise<Page<Row>> {
  const filter = withoutBlanks(where) as FilterQuery<Row>;
  return readPage<Row, string>(request, {
    key: z.guid(),
    keyOf: (row) => row.id,
    read: (after, limit) => {
      const beyond = after ? { id: { [order === 'asc' ? '$gt' : '$lt']: after } } : {};
      const orderBy = { id: order } as QueryOrderMap<Row>;
      return db.entities.find(entity, { $and: [filter, beyond] } as FilterQuery<Row>, { orderBy, limit });
    },
    count: count ?? (() => db.entities.count(entity, filter)),
  });
}
