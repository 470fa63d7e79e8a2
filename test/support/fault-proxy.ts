import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback, LOOPBACK } from '../../src/local/servers/ports.js';

type Fault = 'none' | 'cut' | 'stall' | 'dropReplies';

/** Stands between a client and a server on loopback, and breaks the link on request. */
export class FaultProxy {
  port = 0;
  /** The target's URL, pointed at this proxy. */
  url = '';
  private fault: Fault = 'none';
  private readonly sockets = new Set<Socket>();
  private readonly abandoned = new WeakSet<Socket>();
  private readonly server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => this.accept(client));
  private tripwire?: { bytesLeft: number; trip: () => void };

  private constructor(private readonly targetPort: number) {}

  /** The target is a port, or a URL with one. */
  static async start(target: number | string): Promise<FaultProxy> {
    const url = new URL(typeof target === 'number' ? `tcp://${LOOPBACK}:${target}` : target);
    const proxy = new FaultProxy(Number(url.port));
    proxy.port = await listenOnLoopback(proxy.server);
    url.port = String(proxy.port);
    proxy.url = url.href;
    return proxy;
  }

  /** Drops every connection, and each new one. */
  cut(): void {
    this.fault = 'cut';
    for (const socket of this.sockets) socket.destroy();
  }

  /** Keeps connections open but moves nothing. What was sent arrives after `restore`. */
  stall(): void {
    this.fault = 'stall';
    for (const socket of this.sockets) socket.pause();
  }

  /** Lets requests through, and loses what the server sends back. */
  dropReplies(): void {
    this.fault = 'dropReplies';
  }

  /** Open connections never carry another byte, and neither end hears of the other closing. New ones work. */
  abandon(): void {
    for (const socket of this.sockets) this.abandoned.add(socket);
  }

  restore(): void {
    this.fault = 'none';
    this.tripwire = undefined;
    for (const socket of this.sockets) socket.resume();
  }

  /** Brings on a fault once clients have sent this many more bytes, and then resolves. */
  after(bytes: number, fault: Exclude<Fault, 'none'>): Promise<void> {
    return new Promise((resolve) => {
      this.tripwire = { bytesLeft: bytes, trip: () => resolve(this[fault]()) };
    });
  }

  async close(): Promise<void> {
    this.cut();
    await once(this.server.close(), 'close');
  }

  private accept(client: Socket): void {
    if (this.fault === 'cut') return void client.destroy();
    const target = connect({ port: this.targetPort, host: LOOPBACK, noDelay: true, allowHalfOpen: true });
    this.forward(client, target, () => true);
    this.forward(target, client, () => this.fault !== 'dropReplies');
    client.on('data', (chunk) => this.count(chunk.length));
  }

  private forward(from: Socket, to: Socket, passes: () => boolean): void {
    this.sockets.add(from);
    from.on('data', (chunk) => {
      if (passes() && !this.abandoned.has(from) && !to.write(chunk)) from.pause();
    });
    to.on('drain', () => this.fault !== 'stall' && from.resume());
    from.on('end', () => this.abandoned.has(from) || to.end());
    from.on('error', () => this.abandoned.has(from) || to.destroy());
    from.on('close', () => {
      this.sockets.delete(from);
      if (!this.abandoned.has(from)) to.destroySoon();
    });
    if (this.fault === 'stall') from.pause();
  }

  private count(bytes: number): void {
    if (!this.tripwire || (this.tripwire.bytesLeft -= bytes) > 0) return;
    this.tripwire.trip();
    this.tripwire = undefined;
  }
}
