import pg from 'pg';
import type { Settings } from '../config/index.js';
import { LOCK_NOT_AVAILABLE, sqlStateOf } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { Sql, type Transaction } from './sql.js';
import { endIfAbandoned, LOCK_SECONDS } from './watchdog.js';

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.DATE, String);

/** Under LOCK_SECONDS, or a frozen process's transactions would queue for a lock and each keep it that long in turn. */
const BEGIN = `begin; set local lock_timeout = '${LOCK_SECONDS - 10}s'`;

/** All, because a wait that times out just as the lock is granted leaves it taken twice. */
const UNLOCK = 'reset idle_session_timeout; select pg_advisory_unlock_all()';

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
const SETTING_PARAMETER = /(?<=\?(?:.*&)?)(options|statement_timeout|idle_in_transaction_session_timeout)=[^&]*/g;

export function connectionConfig({ databaseUrl, timeZone }: Settings): pg.ClientConfig {
  // pg would let the URL's settings replace Docket's. Of two values for one setting, Postgres takes the later.
  const given = [...new URLSearchParams(databaseUrl.match(SETTING_PARAMETER)?.join('&'))].map(([name, value]) =>
    name === 'options' ? value : `-c ${name}=${value}`,
  );
  const own = [`TimeZone=${timeZone}`, ...SESSION_SETTINGS].map((setting) => `-c ${setting}`);
  return {
    connectionString: databaseUrl.replace(SETTING_PARAMETER, ''),
    application_name: 'docket',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    options: [...given, ...own].join(' '),
  };
}

/** Rejects if the turn has been lost. */
export type ConfirmTurn = () => Promise<unknown>;

/** In short waits: one long statement would hold up vacuum, and any index that the lock's holder builds concurrently. */
async function waitForLock(session: Transaction, name: string): Promise<void> {
  const key = `hashtext(${pg.escapeLiteral(`docket.${name}`)})`;
  const lock = `set local lock_timeout = '1s'; set idle_session_timeout = '${LOCK_SECONDS}s'; select pg_advisory_lock(${key})`;
  for (;;) {
    try {
      return void (await session.run(lock));
    } catch (error) {
      if (sqlStateOf(error) !== LOCK_NOT_AVAILABLE) throw error;
    }
  }
}

export class Pool extends Sql<pg.Pool> {
  readonly config: pg.ClientConfig;

  constructor(settings: Settings, log: Log, overrides?: pg.PoolConfig) {
    const config = connectionConfig(settings);
    const onConnect = (client: pg.ClientBase): unknown => {
      // Whoever holds a connection when it breaks hears of that through their next statement.
      client.on('error', () => undefined);
      endIfAbandoned(client, config);
      return client.query(PREFER_LZ4);
    };
    super(new pg.Pool({ ...config, types, onConnect, max: settings.databasePoolSize, ...overrides }));
    this.config = config;
    this.connection.on('error', (err) => log.warn({ err }, 'Lost an idle database connection'));
  }

  /** Unlike pg's own, this keeps the connection when Postgres merely refuses a statement. */
  override async query(statement: pg.QueryConfig): Promise<pg.QueryResult> {
    const client = await this.connection.connect();
    try {
      const result = await new Sql(client).query(statement);
      client.release();
      return result;
    } catch (error) {
      client.release(!sqlStateOf(error));
      throw error;
    }
  }

  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.bracket((tx) => tx.run(BEGIN), work, 'commit', 'rollback');
  }

  /** Runs the work in one process at a time, outside any transaction. A frozen process loses its turn unawares. */
  exclusively<Result>(name: string, work: (confirmTurn: ConfirmTurn) => Promise<Result>): Promise<Result> {
    const workWithHeartbeat = (session: Transaction): Promise<Result> => {
      const confirmTurn = (): Promise<unknown> => session.run('select');
      const heartbeat = setInterval(() => void confirmTurn().catch(() => undefined), (LOCK_SECONDS * 1000) / 3);
      return work(confirmTurn).finally(() => clearInterval(heartbeat));
    };
    return this.bracket((session) => waitForLock(session, name), workWithHeartbeat, UNLOCK, UNLOCK);
  }

  close(): Promise<void> {
    return this.connection.end();
  }

  private async bracket<Result>(
    before: (sql: Transaction) => Promise<unknown>,
    work: (sql: Transaction) => Promise<Result>,
    onSuccess: string,
    onFailure: string,
  ): Promise<Result> {
    const client = await this.connection.connect();
    const session = new Sql(client);
    let broken = false;
    try {
      await before(session);
      const result = await work(session);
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
