import { pause } from '../../src/support/time.js';
import type { Instance } from './instance.js';

const TIMEOUT_MS = 15_000;
const PATIENCE_MS = 180_000;

/** Repeats something that is safe to repeat until it is acknowledged. */
export async function insist<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(1000);
    }
  }
}

/** Clients behind a load balancer that knows nothing of health. A call that throws may or may not have had effect. */
export class Callers {
  private turn = 0;

  constructor(private readonly apis: Instance[]) {}

  next(): Instance {
    return this.apis[this.turn++ % this.apis.length];
  }

  /** The value of the one root field. */
  async call(query: string, variables = {}) {
    const { data, errors } = await this.send('PORT', 'POST', '/graphql', { query, variables });
    const [value] = Object.values(data ?? {});
    const problems = errors ?? value?.userErrors ?? [];
    if (problems.length > 0) throw new Error(JSON.stringify(problems));
    return value;
  }

  rest(method: string, path: string, body = undefined) {
    return this.send('RECORDS_PORT', method, path, body);
  }

  /** Every node of a connection, whose query takes `$after`. */
  async all(query: string, variables = {}) {
    const nodes = [];
    for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage;) {
      const connection = await this.call(query, { ...variables, after: page.endCursor });
      nodes.push(...connection.nodes);
      page = connection.pageInfo;
    }
    return nodes;
  }

  private async send(port: string, method: string, path: string, body) {
    const api = this.next();
    const response = await api.fetch(`http://127.0.0.1:${api.env[port]}${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
    return response.json();
  }
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';
export const USER_ERRORS = 'userErrors { code field message }';
