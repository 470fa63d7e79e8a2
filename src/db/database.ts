import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { MikroORM, type EntityManager } from '@mikro-orm/postgresql';
import pg from 'pg';
import type { Settings } from '../config/index.js';
import { describeError } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { packagePath } from '../support/package.js';
import { connectionConfig, Pool } from './pool.js';
import { endIfAbandoned } from './watchdog.js';

const OLDEST_POSTGRES = 15;
const MIGRATIONS = { path: 'db/migrations', tableName: 'docket.migrations' };

function openOrm(settings: Settings, log: Log): Promise<MikroORM> {
  const connection = connectionConfig(settings);
  const afterCreate = (client: pg.Client, done: () => void): void => {
    endIfAbandoned(client, connection);
    done();
  };
  return MikroORM.init({
    dbName: new pg.Client(connection).database,
    driverOptions: { connection, pool: { afterCreate }, log: { warn: (text: string) => log.warn(text) } },
    schema: 'docket',
    ensureDatabase: false,
    pool: { min: 0, max: Math.ceil(settings.databasePoolSize / 2), acquireTimeoutMillis: 10_000 },
    baseDir: packagePath('dist'),
    entities: ['entities/**/*.js'],
    preferTs: false,
    metadataCache: { enabled: false },
    migrations: { ...MIGRATIONS, glob: '*.js', snapshot: false, silent: true },
  });
}

/** Docket's own tables: SQL on the pool, and entities through MikroORM. */
export class Database extends Pool {
  private constructor(
    settings: Settings,
    log: Log,
    private readonly orm: MikroORM,
  ) {
    super(settings, log);
  }

  /** It connects when first used. */
  static async open(settings: Settings, log: Log): Promise<Database> {
    return new Database(settings, log, await openOrm(settings, log));
  }

  async check(): Promise<void> {
    const { version } = await this.one<{ version: number }>(
      `select current_setting('server_version_num')::int / 10000 as version`,
    );
    if (version < OLDEST_POSTGRES)
      throw new Error(`This is version ${version}, and Docket needs ${OLDEST_POSTGRES} or later`);
  }

  async migrate(): Promise<void> {
    await this.check().catch((error: unknown) => {
      throw new Error(`Cannot use Postgres: ${describeError(error)}`, { cause: error });
    });
    if (await this.isMigrated()) return;
    const { Migrator } = await import('@mikro-orm/migrations');
    await this.exclusively('migrations', async () => {
      await this.run('create schema if not exists docket');
      await new Migrator(this.orm.em).up();
    });
  }

  /** Spares most starts from loading the migrator, which is slow. */
  private async isMigrated(): Promise<boolean> {
    const { tableName, path } = MIGRATIONS;
    if (!(await this.row('select where to_regclass($1) is not null', [tableName]))) return false;
    const applied = (await this.rows<{ name: string }>(`select name from ${tableName}`)).map(({ name }) => name);
    const files = await readdir(packagePath(`dist/${path}`));
    return files.every((file) => !file.endsWith('.js') || applied.includes(basename(file, '.js')));
  }

  /** A fresh unit of work for ordinary reads and writes. */
  get entities(): EntityManager {
    return this.orm.em.fork();
  }

  override async close(): Promise<void> {
    await Promise.all([super.close(), this.orm.close()]);
  }
}
