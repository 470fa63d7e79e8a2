import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Knex } from 'knex';
import { DateTime } from 'luxon';
import type { Client } from 'pg';
import type { ConfirmTurn, Pool } from '../../db/pool.js';
import { endIfAbandoned } from '../../db/watchdog.js';

type Step = 'up' | 'down' | 'seed';
type Script = Partial<Record<Step, (knex: Knex) => unknown>> & { config?: { transaction?: boolean } };

interface Turn {
  knex: Knex;
  confirm: ConfirmTurn;
}

const HISTORY = 'knex_migrations';
/** For a database user called docket, Postgres would otherwise put the service's tables among Docket's own. */
const LEAVE_DOCKET_SCHEMA = `select set_config('search_path', string_agg(quote_ident(name), ','), false)
  from unnest(current_schemas(false)) name where name <> 'docket'`;
const NEW_MIGRATION = `exports.up = async (knex) => {};

exports.down = async (knex) => {};
`;

/** A service's own knex migrations and seeds. Each method returns the names of the files it ran. */
export class ServiceMigrations {
  constructor(
    private readonly folder: string,
    private readonly pool: Pool,
  ) {}

  /** Applies what is pending as one batch, up to and including the file whose name starts with `latest`. */
  async migrate(latest?: string): Promise<string[]> {
    const names = await this.list('migrations');
    const wanted = latest ? names.slice(0, names.findIndex((name) => name.startsWith(latest)) + 1) : names;
    if (latest && wanted.length === 0) {
      throw new Error(`LATEST_MIGRATION is ${latest}, but no file in ${join(this.folder, 'migrations')} starts so`);
    }
    if (wanted.length === 0) return [];

    return this.alone(async (turn) => {
      const history = await readHistory(turn.knex);
      const applied = new Set(history.map(({ name }) => name));
      if (latest && applied.has(wanted.at(-1) ?? '')) return [];
      const batch = lastBatch(history) + 1;
      const pending = wanted.filter((name) => !applied.has(name));
      for (const name of pending) {
        await this.run(turn, 'up', name, (tx) => tx(HISTORY).insert({ name, batch, migration_time: new Date() }));
      }
      return pending;
    });
  }

  /** Undoes the last batch. */
  rollback(): Promise<string[]> {
    return this.alone(async (turn) => {
      const history = await readHistory(turn.knex);
      const batch = lastBatch(history);
      const names = history.flatMap((entry) => (entry.batch === batch ? [entry.name] : [])).reverse();
      for (const name of names) await this.run(turn, 'down', name, (tx) => tx(HISTORY).where({ name }).delete());
      return names;
    });
  }

  seed(): Promise<string[]> {
    return this.alone(async (turn) => {
      const names = await this.list('seeds');
      for (const name of names) await this.run(turn, 'seed', name);
      return names;
    });
  }

  private async list(kind: 'migrations' | 'seeds'): Promise<string[]> {
    const folder = join(this.folder, kind);
    return existsSync(folder) ? (await readdir(folder)).filter((name) => /^[^.].*\.c?js$/.test(name)).sort() : [];
  }

  private async alone<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    const { default: connect } = await import('knex');
    const { config } = this.pool;
    const afterCreate = (client: Client, done: (error: Error) => void): void => {
      endIfAbandoned(client, config);
      client.query(LEAVE_DOCKET_SCHEMA, done);
    };
    const knex = connect({
      client: 'pg',
      connection: config as Knex.PgConnectionConfig,
      pool: { min: 0, afterCreate },
    });
    return this.pool.exclusively(HISTORY, (confirm) => work({ knex, confirm })).finally(() => knex.destroy());
  }

  private async run(
    { knex, confirm }: Turn,
    step: Step,
    name: string,
    record?: (tx: Knex) => PromiseLike<unknown>,
  ): Promise<void> {
    const file = resolve(this.folder, step === 'seed' ? 'seeds' : 'migrations', name);
    try {
      const source = await readFile(file, 'utf8');
      const script = loadCommonJs(file, source);
      const apply = async (tx: Knex): Promise<void> => {
        if (!script[step]) throw new Error(`it does not export ${step}`);
        tx.on('query', ({ sql }: { sql: string }) => refuseUnsetPassword(sql, source));
        // Another instance may have taken over, and would run the same file.
        await confirm();
        await script[step](tx);
        await confirm();
        await record?.(tx);
      };
      await (script.config?.transaction === false ? apply(knex) : knex.transaction(apply));
    } catch (error) {
      const reason = (error as Error).message.replace(/password\s+'.*'/gis, "PASSWORD '…'");
      // No cause is attached: knex's error quotes the statement, password and all.
      throw new Error(`${file} failed: ${reason}`);
    }
  }
}

/** Writes an empty migration, and returns its path. */
export async function makeMigration(folder: string, label: string): Promise<string> {
  if (!/^[\w-]+$/.test(label)) throw new Error('A migration’s name may hold only letters, digits, _ and -');
  const file = join(folder, 'migrations', `${DateTime.utc().toFormat('yyyyMMddHHmmss')}_${label}.js`);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, NEW_MIGRATION, { flag: 'wx' });
  return file;
}

interface HistoryEntry {
  name: string;
  batch: number;
}

async function readHistory(knex: Knex): Promise<HistoryEntry[]> {
  if (!(await knex.schema.hasTable(HISTORY))) {
    await knex.schema.createTable(HISTORY, (table) => {
      table.increments();
      table.string('name');
      table.integer('batch');
      table.timestamp('migration_time');
    });
  }
  return knex<HistoryEntry>(HISTORY).select('name', 'batch').orderBy('id');
}

function lastBatch(history: HistoryEntry[]): number {
  return Math.max(0, ...history.map(({ batch }) => batch));
}

/** `require` would take the file for an ES module wherever the nearest package.json says so. */
function loadCommonJs(file: string, source: string): Script {
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: createRequire(file),
    __filename: file,
    __dirname: dirname(file),
  };
  compileFunction(source, Object.keys(scope), { filename: file }).apply(module.exports, Object.values(scope));
  return module.exports;
}

function refuseUnsetPassword(sql: string, source: string): void {
  if (!/\bpassword\s+'(undefined)?'(?!')/i.test(sql)) return;
  const unset = [...new Set(source.match(/\b[A-Z][A-Z_]*_PASS(WORD)?\b/g))].filter((name) => !process.env[name]);
  throw new Error(`it would create a role without a real password. Set ${unset.join(', ') || 'its variable'}`);
}
