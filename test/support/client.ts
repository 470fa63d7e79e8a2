import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

/** Calls Docket as a front end would, with fixed headers. */
export class Client {
  private sockets = [];

  constructor(
    readonly url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  fetch(path, init: RequestInit = {}) {
    return fetch(new URL(path, this.url), {
      redirect: 'manual',
      ...init,
      headers: { ...this.headers, ...init.headers },
    });
  }

  /** The whole answer, errors included. */
  async request(query, variables = undefined) {
    const body = JSON.stringify({ query, variables });
    const response = await this.fetch('/graphql', {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    });
    return { status: response.status, ...(await response.json()) };
  }

  /** The data. Throws on top-level errors. */
  async query(query, variables = undefined) {
    const { data, errors } = await this.request(query, variables);
    if (errors) throw new Error(JSON.stringify(errors));
    return data;
  }

  /** The one mutation's payload. Throws if it has userErrors. */
  async mutate(query, variables = undefined) {
    const [payload] = Object.values(await this.query(query, variables));
    if (payload.userErrors?.length) throw new Error(JSON.stringify(payload.userErrors));
    return payload;
  }

  /** A new graphql-ws client that does not reconnect. `closed` gives its close code. */
  socket() {
    const { authorization, ...headers } = this.headers;
    let onClosed;
    const closed = new Promise((resolve) => (onClosed = resolve));
    const socket = createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: class extends WebSocket {
        constructor(url, protocol) {
          super(url, protocol, { headers });
        }
      },
      connectionParams: { authorization },
      retryAttempts: 0,
      on: { closed: (event) => onClosed(event.code) },
    });
    this.sockets.push(socket);
    return Object.assign(socket, { closed });
  }

  /** Resolves once the subscription is in place. `next` and `until` give the root field's value. */
  async subscribe(query, variables = undefined) {
    const socket = this.socket();
    const results = socket.iterate({ query, variables });
    await socket.iterate({ query: '{ __typename }' }).next();
    const next = async () => {
      const { value, done } = await results.next();
      if (done || value.errors) throw new Error(done ? 'The subscription ended' : JSON.stringify(value.errors));
      return Object.values(value.data)[0];
    };
    const until = async (wanted) => {
      for (;;) {
        const change = await next();
        if (wanted(change)) return change;
      }
    };
    return { next, until, closed: socket.closed, close: () => socket.dispose() };
  }

  closeSockets() {
    for (const socket of this.sockets.splice(0)) Promise.resolve(socket.dispose()).catch(() => undefined);
  }
}
