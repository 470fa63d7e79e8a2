import { createClient, type Client } from 'graphql-ws';
import { Store } from './store';
import { SOCKET_URL } from './urls';

export type Connection = { state: 'opening' } | { state: 'open'; socket: Client } | { state: 'lost'; since: string };

const PING_MS = 10_000;
const SILENCE_MS = 5000;
const MAX_RETRY_MS = 5000;

export const connection = new Store<Connection>({ state: 'opening' });
export const updatesPaused = new Store(false);
/** Rows must not move from under an open dialog. */
export const dialogOpen = new Store(false);

/** Keeps one socket open for ever. Each new socket makes every view subscribe and read again. */
export function connect(failures = 0): void {
  let silence = setTimeout(() => socket.terminate(), SILENCE_MS);
  let closed = false;
  const socket = createClient({
    url: SOCKET_URL,
    lazy: false,
    retryAttempts: 0,
    keepAlive: PING_MS,
    onNonLazyError: () => undefined,
    on: {
      connected() {
        clearTimeout(silence);
        failures = 0;
        connection.set({ state: 'open', socket });
      },
      ping(received) {
        if (!received) silence = setTimeout(() => socket.terminate(), SILENCE_MS);
      },
      pong: () => clearTimeout(silence),
      closed() {
        // A terminated socket reports its end twice.
        if (closed) return;
        closed = true;
        clearTimeout(silence);
        if (connection.value.state !== 'lost') connection.set({ state: 'lost', since: new Date().toISOString() });
        const wait = Math.min(250 * 2 ** failures, MAX_RETRY_MS) * (0.5 + Math.random() / 2);
        setTimeout(() => connect(failures + 1), wait);
      },
    },
  });
}
