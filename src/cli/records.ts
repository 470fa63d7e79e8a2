import type { Command } from 'commander';
import { serviceFolderOf } from '../config/records.js';
import { Pool } from '../db/pool.js';
import { createIndex } from '../domain/records/indexes.js';
import { makeMigration, ServiceMigrations } from '../domain/records/service-migrations.js';
import { settingsForCommand } from '../local/running-instance.js';
import { createLog } from '../support/log.js';
import { withDocket } from './open.js';

const NO_SERVICE = 'Set SERVICE_NAME to the name of a folder in services/';

/** Does not open Docket, so it works before the service has a db_tables_config.json. */
async function runScripts(
  done: string,
  work: (scripts: ServiceMigrations, latest?: string) => Promise<string[]>,
): Promise<void> {
  const settings = await settingsForCommand(process.env);
  const { serviceFolder, latestMigration } = settings.records;
  if (!serviceFolder) throw new Error(NO_SERVICE);
  const pool = new Pool(settings, createLog(settings.logLevel));
  const names = await work(new ServiceMigrations(serviceFolder, pool), latestMigration).finally(() => pool.close());
  console.log(names.map((name) => `${done} ${name}`).join('\n') || 'Nothing to do');
}

export function addRecordsCommands(program: Command): void {
  const service = program.command('service').description("manage the tables of SERVICE_NAME's saved records");

  service
    .command('make <name>')
    .description('write an empty knex migration')
    .action(async (name: string) => {
      const { SERVICE_NAME, SERVICES_DIR } = process.env;
      if (!SERVICE_NAME) throw new Error(NO_SERVICE);
      console.log(await makeMigration(serviceFolderOf(SERVICE_NAME, SERVICES_DIR || undefined), name));
    });

  service
    .command('migrate')
    .description('apply pending migrations, up to LATEST_MIGRATION if it is set')
    .action(() => runScripts('Applied', (scripts, latest) => scripts.migrate(latest)));

  service
    .command('rollback')
    .description('undo the last batch of migrations')
    .action(() => runScripts('Undid', (scripts) => scripts.rollback()));

  service
    .command('seed')
    .description('run every seed file')
    .action(() => runScripts('Ran', (scripts) => scripts.seed()));

  service
    .command('indexes')
    .description('list look-up and retention columns that have no index')
    .option('--create', 'build the indexes, without blocking writes')
    .action(({ create }: { create?: boolean }) =>
      withDocket(async ({ records, db, access }, actor) => {
        const missing = await records.unindexedColumns();
        if (missing.length === 0) console.log('Every look-up and retention column has an index');
        for (const { table, column } of missing) {
          const name = `${table.name}.${column}`;
          if (create) await access.audit.record(actor, 'recordIndexCreate', name, () => createIndex(db, table, column));
          console.log(create ? `Indexed ${name}` : `${name} has no index`);
        }
      }),
    );
}
