import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';
const UNASSIGNED_PORTS = [12_000, 32_000] as const;

/** Listens on loopback and returns the port, which the system picks unless one is given. */
export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * A port for a server that is yet to start. The system never hands out these, and this process keeps the UDP port of
 * the same number, so that no other call, here or in another process, picks it meanwhile.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(...UNASSIGNED_PORTS);
  const [claim, server] = [createSocket('udp4').unref(), createServer()];
  try {
    await once(claim.bind({ port, address: LOOPBACK }), 'listening');
    await listenOnLoopback(server, port);
  } catch (error) {
    claim.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
