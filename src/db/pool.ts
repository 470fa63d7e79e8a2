import pg from 'pg';
import type { Settings } from '../config/index.js';
import { sqlStateOf } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { Sql, type Transaction } from './sql.js';
import { endIfAbandoned } from './watchdog.js';

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.DATE, String);

/** How long a process that is frozen or cut off keeps its locks. */
const LOCK_SECONDS = 30;

/** Shorter, or such a process's transactions would queue for a lock and each keep it for that long in turn. */
const BEGIN = `begin; set local lock_timeout = '${LOCK_SECONDS - 10}s'`;

const SESSION_SETTINGS = [
  `idle_in_transaction_session_timeout=${LOCK_SECONDS}s`,
  // For a client that stops reading half-way through an answer.
  `tcp_user_timeout=${LOCK_SECONDS}s`,
  `tcp_keepalives_idle=${LOCK_SECONDS}s`,
  // Compilation costs more than it saves on Docket's statements.
  'jit=off',
];

/** Postgres's default compression is the largest cost of saving a form. Not every build has a faster one. */
const PREFER_LZ4 = `select set_config(name, 'lz4', false) from pg_settings
  where name = 'default_toast_compression' and source = 'default' and 'lz4' = any(enumvals)`;

/** Matched as text, because pg accepts URLs that `URL` refuses or would rewrite. */
const OPTIONS_PARAMETER = /(?<=\?(?:.*&)?)options=[^&]*/g;

export function connectionConfig({ databaseUrl, timeZone }: Settings): pg.ClientConfig {
  // pg would let the URL's options replace Docket's. Of two values for one setting, Postgres takes the later.
  const given = new URLSearchParams(databaseUrl.match(OPTIONS_PARAMETER)?.join('&')).getAll('options');
  const own = [`TimeZone=${timeZone}`, ...SESSION_SETTINGS].map((setting) => `-c ${setting}`);
  return {
    connectionString: databaseUrl.replace(OPTIONS_PARAMETER, ''),
    application_name: 'docket',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    options: [...given, ...own].join(' '),
  };
}

export class Pool extends Sql<pg.Pool> {
  constructor(settings: Settings, log: Log, overrides?: pg.PoolConfig) {
    const config = connectionConfig(settings);
    const onConnect = (client: pg.ClientBase): unknown => {
      // Whoever holds a connection when it breaks hears of that through their next statement.
      client.on('error', () => undefined);
      endIfAbandoned(client, config);
      return client.query(PREFER_LZ4);
    };
    super(new pg.Pool({ ...config, types, onConnect, max: settings.databasePoolSize, ...overrides }));
    this.connection.on('error', (err) => log.warn({ err }, 'Lost an idle database connection'));
  }

  /** Unlike pg's own, this keeps the connection when Postgres merely refuses a statement. */
  override async query(statement: pg.QueryConfig): Promise<pg.QueryResult> {
    const client = await this.connection.connect();
    try {
      const result = await client.query(statement);
      client.release();
      return result;
    } catch (error) {
      client.release(!sqlStateOf(error));
      throw error;
    }
  }

  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.bracket(BEGIN, work, 'commit', 'rollback');
  }

  /** Runs the work in one process at a time, outside any transaction. A frozen process loses its turn unawares. */
  exclusively<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const key = `hashtext(${pg.escapeLiteral(`docket.${name}`)})`;
    const lock = `set idle_session_timeout = '${LOCK_SECONDS}s'; select pg_advisory_lock(${key})`;
    const unlock = `reset idle_session_timeout; select pg_advisory_unlock(${key})`;
    const workWithHeartbeat = (session: Transaction): Promise<Result> => {
      const heartbeat = setInterval(() => void session.run('select').catch(() => undefined), (LOCK_SECONDS * 1000) / 3);
      return work().finally(() => clearInterval(heartbeat));
    };
    return this.bracket(lock, workWithHeartbeat, unlock, unlock);
  }

  close(): Promise<void> {
    return this.connection.end();
  }

  private async bracket<Result>(
    before: string,
    work: (sql: Transaction) => Promise<Result>,
    onSuccess: string,
    onFailure: string,
  ): Promise<Result> {
    const client = await this.connection.connect();
    let broken = false;
    try {
      await client.query(before);
      const result = await work(new Sql(client));
      await client.query(onSuccess);
      return result;
    } catch (error) {
      await client.query(onFailure).catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }
}
