import { hash } from 'node:crypto';
import type pg from 'pg';

const statementNames = new Map<string, string>();

function statementName(text: string): string {
  const name = statementNames.get(text) ?? hash('sha1', text);
  statementNames.set(text, name);
  return name;
}

/** Parameterised SQL, on the pool or inside one transaction. */
export class Sql<Connection extends pg.Pool | pg.PoolClient = pg.Pool | pg.PoolClient> {
  constructor(readonly connection: Connection) {}

  /** By callback, because pg's own promise keeps each result in memory until the next full collection. */
  async query(statement: pg.QueryConfig): Promise<pg.QueryResult> {
    try {
      return await new Promise((resolve, reject) =>
        this.connection.query(statement, (error, result) => (error ? reject(error) : resolve(result))),
      );
    } catch (error) {
      // Its own stack leads only to the socket.
      Error.captureStackTrace(error as Error);
      throw error;
    }
  }

  async rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.query({ text, values })).rows as Row[];
  }

  async row<Row>(text: string, values?: unknown[]): Promise<Row | undefined> {
    return (await this.rows<Row>(text, values))[0];
  }

  /** For a statement that always gives one row, such as an aggregate. */
  async one<Row>(text: string, values?: unknown[]): Promise<Row> {
    const row = await this.row<Row>(text, values);
    if (!row) throw new Error('The statement gave no row');
    return row;
  }

  /** Returns the number of rows touched. */
  async run(text: string, values?: unknown[]): Promise<number> {
    return (await this.query({ text, values })).rowCount ?? 0;
  }

  /** For hot paths: each connection keeps the plan, so the text must come from a small, fixed set. */
  async prepared<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.query({ name: statementName(text), text, values })).rows as Row[];
  }
}

export type Transaction = Sql<pg.PoolClient>;
