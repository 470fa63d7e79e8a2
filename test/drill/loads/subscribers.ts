import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { pause } from '../../../src/support/time.js';
import { insist, PAGE_INFO } from '../callers.js';
import type { Breach, Load } from '../guarantees.js';
import type { Instance } from '../instance.js';
import type { Rig } from '../rig.js';

const WATCH_MESSAGE = 'subscription ($id: ID) { messageChanged(id: $id) { message { status } } }';
const MESSAGES = `query ($after: String) { messages(kind: CONFIRMATION, first: 100, after: $after) { nodes { id status } ${PAGE_INFO} } }`;
const WATCH_FILES = 'subscription { exportFileChanged { resync exportFile { id status } } }';
const FILES = `query ($after: String) { exportFiles(first: 100, after: $after) { nodes { id status } ${PAGE_INFO} } }`;
const WATCHED_PER_SOCKET = 40;

/** What one front end shows: the status of each thing, by id. */
type View = Map<string, string>;

/** Front ends that reconnect by themselves: filers who each follow one e-mail, and consoles that follow every file. */
export class Subscribers implements Load {
  private readonly sockets = [];
  private readonly messages: View = new Map();
  private readonly consoles: View[] = [];
  private filersSocket;

  constructor(private readonly rig: Rig) {}

  async start(): Promise<void> {
    for (const api of this.rig.apis) await new Promise((shown) => this.openConsole(api, shown));
  }

  watchMessage(id: string): void {
    if (this.messages.size % WATCHED_PER_SOCKET === 0) this.filersSocket = this.connect(this.rig.callers.next());
    this.messages.set(id, 'nothing');
    const leave = follow(this.filersSocket, WATCH_MESSAGE, { id }, ({ message }) => {
      this.messages.set(id, message?.status);
      if (message?.status === 'DELIVERED') leave();
    });
  }

  async check(): Promise<Breach[]> {
    const [messages, files] = [await this.rig.callers.all(MESSAGES), await this.rig.callers.all(FILES)];
    const compare = (view: View, truth): Breach[] =>
      truth
        .filter(({ id, status }) => view.get(id) !== status)
        .map(({ id, status }) => ({
          guarantee: 'subscriber stale',
          detail: `${id} is ${status}, not ${view.get(id)}`,
        }));
    const watched = messages.filter(({ id }) => this.messages.has(id));
    return [...compare(this.messages, watched), ...this.consoles.flatMap((view) => compare(view, files))];
  }

  counts() {
    return { subscriptions: this.messages.size + this.consoles.length };
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.sockets.map(async (socket) => socket.dispose()));
  }

  /** It reads the list when it connects or is told to resync, and otherwise believes its subscription. */
  private openConsole(api: Instance, shown): void {
    const view: View = new Map();
    const socket = this.connect(api);
    let updates: Promise<unknown> = Promise.resolve();
    const inTurn = (update) => (updates = updates.then(update).catch(() => undefined));
    const readList = async () => {
      // A socket's operations start in order, so this answer means that the subscription is in place.
      await socket.iterate({ query: '{ __typename }' }).next();
      for (const { id, status } of await insist(() => this.rig.callers.all(FILES))) view.set(id, status);
      shown();
    };
    follow(socket, WATCH_FILES, {}, ({ resync, exportFile }) =>
      inTurn(resync ? readList : () => view.set(exportFile.id, exportFile.status)),
    );
    socket.on('connected', () => inTurn(() => pause(0).then(readList)));
    this.consoles.push(view);
  }

  private connect(api: Instance) {
    const socket = createClient({
      url: `${api.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: api.headers,
      retryAttempts: Infinity,
      retryWait: () => pause(1000),
      shouldRetry: () => true,
    });
    this.sockets.push(socket);
    return socket;
  }
}

/** A subscription that ends is not opened again, so its view goes stale and the check says so. */
function follow(socket, query: string, variables, onChange): () => void {
  const next = ({ data }) => data && onChange(Object.values(data)[0]);
  return socket.subscribe({ query, variables }, { next, error: () => undefined, complete: () => undefined });
}
