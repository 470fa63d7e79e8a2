import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import pg from 'pg';
import { jsonWriter } from '../../src/domain/records/column-json.js';
import { Zone } from '../../src/domain/retention/days.js';
import { createDatabase } from '../support/servers.js';

test('any timestamp that Postgres prints, in any zone, is written as its UTC instant', async () => {
  const instant = fc.tuple(
    fc.integer({ min: Date.UTC(1840, 0), max: Date.UTC(2100, 0) }),
    fc.constantFrom(1, 100, 1000),
  );
  const instants = fc
    .sample(instant, { seed: 3, numRuns: 500 })
    .map(([time, unit]) => new Date(time - (time % unit)).toISOString());
  const client = new pg.Client(await createDatabase());
  await client.connect();
  try {
    for (const zone of ['Europe/London', 'UTC', 'America/Santiago', 'Asia/Kolkata', 'Pacific/Auckland']) {
      await client.query(`set timezone = '${zone}'`);
      const { rows } = await client.query('select unnest($1::timestamptz[])::text as text', [instants]);
      const write = jsonWriter(pg.types.builtins.TIMESTAMPTZ, new Zone(zone));
      expect(rows.map(({ text }) => JSON.parse(write(text)))).toEqual(instants);
    }
  } finally {
    await client.end();
  }
});
