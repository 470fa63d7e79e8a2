import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import type SftpClient from 'ssh2-sftp-client';
import type { SftpSettings } from '../config/printing.js';
import { describeError } from '../support/errors.js';

type Channel = Awaited<ReturnType<SftpClient['connect']>>;

const NO_SUCH_FILE = 2;
const PACKET_BYTES = 32_000;
const WINDOW_BYTES = 32 * PACKET_BYTES;
const PUBLIC_KEY_LINE = /(?:^|\s)(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp(?:256|384|521))\s+([A-Za-z0-9+/]+=*)/;

function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

/** The fingerprint to expect and, if the key's type is known, the algorithms that make a server present that key. */
function pinOf(hostKey: string): { fingerprint: string; algorithms?: string[] } {
  const [, type, key] = PUBLIC_KEY_LINE.exec(hostKey) ?? [];
  if (!type || !key) return { fingerprint: hostKey.trim().replace(/=+$/, '') };
  const algorithms = type === 'ssh-rsa' ? ['rsa-sha2-512', 'rsa-sha2-256', type] : [type];
  return { fingerprint: fingerprintOf(Buffer.from(key, 'base64')), algorithms };
}

/** One login to the printer's directory. A step that outlasts the timeout ends the connection. */
export class SftpSession {
  private channel!: Channel;

  private constructor(
    private readonly settings: SftpSettings,
    private readonly socket: Socket,
    private readonly client: SftpClient,
  ) {}

  /** Logs in, does the work and always hangs up. */
  static async use<T>(settings: SftpSettings, work: (session: SftpSession) => Promise<T>): Promise<T> {
    // Loaded when needed, so that commands start sooner.
    const { default: Client } = await import('ssh2-sftp-client');
    const client = new Client('sftp', { error: () => {}, end: () => {}, close: () => {} });
    // Each step hears of an error through the closing that follows it.
    const socket = connect({ host: settings.host, port: settings.port, noDelay: true }).on('error', () => undefined);
    try {
      const session = new SftpSession(settings, socket, client);
      await session.step('reach the server', () => once(socket, 'connect'));
      await session.logIn();
      return await work(session);
    } finally {
      socket.destroy();
    }
  }

  async checkDirectory(): Promise<void> {
    const found = await this.step('find the directory', () => this.client.exists(this.settings.directory));
    if (!found || found === '-') throw new Error(`The directory ${this.settings.directory} is not on the SFTP server`);
  }

  async exists(name: string): Promise<boolean> {
    return (await this.step(`look for ${name}`, () => this.client.exists(this.path(name)))) !== false;
  }

  /** True if this call removed the file; false if it was not there. */
  async remove(name: string): Promise<boolean> {
    try {
      await this.step(`remove ${name}`, () => this.client.delete(this.path(name)));
      return true;
    } catch (error) {
      if ((error as { cause?: { code?: unknown } }).cause?.code === NO_SUCH_FILE) return false;
      throw error;
    }
  }

  /** The protocol's own rename, which refuses to replace a file. */
  async rename(from: string, to: string): Promise<void> {
    await this.step(`rename to ${to}`, () => this.client.rename(this.path(from), this.path(to)));
  }

  /**
   * Creates a file that must not exist yet. Writes overlap, as in fastPut, which would need the personal data on local
   * disk; put(stream) waits for each write and is far slower.
   */
  async create(name: string, chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<void> {
    const write = promisify(this.channel.write.bind(this.channel));
    let size = 0;
    await this.withHandle(name, 'wx', async (handle) => {
      const send = (packet: Buffer, index: number): Promise<void> =>
        write(handle, packet, 0, packet.length, size + index * PACKET_BYTES);
      for await (const chunk of chunks) {
        for (const window of slices(chunk, WINDOW_BYTES)) {
          await this.step(`write ${name}`, () => Promise.all(slices(window, PACKET_BYTES).map(send)));
          size += window.length;
        }
      }
    });
    const stored = await this.step(`check ${name}`, () => this.client.stat(this.path(name)));
    if (stored.size !== size) throw new Error(`The SFTP server kept ${stored.size} of ${size} bytes of ${name}`);
  }

  async sha256(name: string): Promise<string> {
    const hash = createHash('sha256');
    const buffer = Buffer.alloc(WINDOW_BYTES);
    const read = promisify(this.channel.read.bind(this.channel));
    await this.withHandle(name, 'r', async (handle) => {
      for (let position = 0, length = 1; length > 0; position += length) {
        length = await this.step(`read ${name}`, () => read(handle, buffer, 0, buffer.length, position));
        hash.update(buffer.subarray(0, length));
      }
    });
    return hash.digest('hex');
  }

  /** After a failure the handle stays open until the session ends. */
  private async withHandle(name: string, flags: 'r' | 'wx', use: (handle: Buffer) => Promise<void>): Promise<void> {
    const { channel } = this;
    const open = promisify<string, typeof flags, Buffer>(channel.open.bind(channel));
    const handle = await this.step(`open ${name}`, () => open(this.path(name), flags));
    await use(handle);
    await this.step(`close ${name}`, () => promisify(channel.close.bind(channel))(handle));
  }

  private async logIn(): Promise<void> {
    const { username, password, privateKey, hostKey } = this.settings;
    const pin = pinOf(hostKey);
    let presented = pin.fingerprint;
    const options = {
      sock: this.socket,
      username,
      password,
      privateKey,
      readyTimeout: 0,
      algorithms: { serverHostKey: pin.algorithms },
      hostVerifier: (key: Buffer) => (presented = fingerprintOf(key)) === pin.fingerprint,
    };
    try {
      this.channel = await this.step('log in', () => this.client.connect(options as SftpClient.ConnectOptions));
    } catch (cause) {
      if (presented === pin.fingerprint) throw cause;
      throw new Error(`The SFTP server's host key is ${presented}, which is not the one in SFTP_HOST_KEY`, { cause });
    }
  }

  private step<T>(action: string, run: () => Promise<T>): Promise<T> {
    const { socket, settings } = this;
    let closed: () => void;
    let timer: NodeJS.Timeout;
    return new Promise<T>((resolve, reject) => {
      const fail = (cause: Error): void =>
        reject(new Error(`SFTP could not ${action}: ${describeError(cause)}`, { cause }));
      closed = () => fail(socket.errored ?? new Error('the connection closed'));
      socket.once('close', closed);
      if (socket.destroyed) return closed();
      timer = setTimeout(() => {
        fail(new Error(`no answer in ${settings.timeoutMs / 1000} s`));
        socket.destroy();
      }, settings.timeoutMs);
      run().then(resolve, fail);
    }).finally(() => {
      clearTimeout(timer);
      socket.off('close', closed);
    });
  }

  private path(name: string): string {
    return posix.join(this.settings.directory, name);
  }
}

function slices(buffer: Buffer, size: number): Buffer[] {
  return Array.from({ length: Math.ceil(buffer.length / size) }, (_, i) => buffer.subarray(i * size, (i + 1) * size));
}
