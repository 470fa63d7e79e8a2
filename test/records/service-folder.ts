import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { createDatabase, temporaryFolder } from '../support/servers.js';

export const creates = (table) => `exports.up = (knex) => knex.schema.createTable('${table}', (t) => t.increments());
  module.exports.down = (knex) => knex.schema.dropTable('${table}');`;

/** A service folder inside an ES-module package, and a database for it. */
export async function serviceWith(files) {
  const root = await temporaryFolder('services');
  for (const [name, text] of Object.entries({ '../package.json': '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(root, 'forms', name)), { recursive: true });
    writeFileSync(join(root, 'forms', name), text);
  }
  const env = { SERVICES_DIR: root, SERVICE_NAME: 'forms', DATABASE_URL: await createDatabase() };
  const sql = async (text) => {
    const client = new pg.Client(env.DATABASE_URL);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };
  return { folder: join(root, 'forms'), env, sql };
}
