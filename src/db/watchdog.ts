import type { Socket } from 'node:net';
import pg from 'pg';
import { sqlStateOf } from '../support/errors.js';

const SILENCE_MS = 5000;
/** How long a process that is frozen or cut off keeps its locks. */
export const LOCK_SECONDS = 30;

/** Properties that pg has but does not declare. */
type Client = pg.Client & { processID: number; readyForQuery: boolean };

/**
 * Ends a connection whose statement will never be answered, as after a failover or when a firewall forgets it.
 * A deadline would also end slow statements, so after each silence Postgres is asked whether it is still at work.
 */
export function endIfAbandoned(connected: pg.ClientBase, config: pg.ClientConfig): void {
  const client = connected as Client;
  const socket = client.connection.stream as Socket;

  async function investigate(): Promise<void> {
    if (socket.writableEnded) return void socket.destroy();
    if (client.readyForQuery || socket.isPaused()) return;
    const { bytesRead } = socket;
    const atWork = await isAtWork(config, client.processID);
    if (atWork || socket.bytesRead > bytesRead) socket.setTimeout(SILENCE_MS);
    else socket.destroy(new Error('Postgres stopped answering on this connection'));
  }

  socket.setTimeout(SILENCE_MS).on('timeout', () => void investigate());
}

/** None of Postgres's timeouts ends a session whose client stopped part-way through sending a statement. */
export async function endHalfSentStatements(client: pg.Client): Promise<void> {
  const statement = `select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and usename = session_user
      and application_name in ('docket', current_setting('application_name'))
      and state = 'active' and wait_event = 'ClientRead' and state_change < now() - interval '${LOCK_SECONDS} s'`;
  await client.query(statement).catch((error: unknown) => {
    // A host may withhold the function.
    if (!sqlStateOf(error)) throw error;
  });
}

async function isAtWork(config: pg.ClientConfig, processId: number): Promise<boolean> {
  const witness = new pg.Client({ ...config, query_timeout: SILENCE_MS }).on('error', () => undefined) as Client;
  try {
    await witness.connect();
    // Behind a pooler the ids are invented, and prove nothing.
    const { rowCount } = await witness.query(
      `select where pg_backend_pid() <> $2 or exists (
         select from pg_stat_activity where pid = $1 and (state not like 'idle%' or state_change > now() - interval '1 s'))`,
      [processId, witness.processID],
    );
    return rowCount === 1;
  } catch (error) {
    // Even a refusal, such as "too many clients", shows that Postgres is there.
    return error instanceof pg.DatabaseError;
  } finally {
    void witness.end();
  }
}
