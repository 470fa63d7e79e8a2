import { generateKeyPairSync, hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import ssh2, { type Connection, type ParsedKey } from 'ssh2';
import { createSecret, isSameSecret } from '../../../support/secrets.js';
import { listenOnLoopback, LOOPBACK } from '../../servers/ports.js';
import { serveFiles } from './files.js';

export interface SftpStandIn {
  /** Docket's settings for this server. */
  env: Record<string, string>;
  close(): Promise<void>;
}

const USERNAME = 'printer';

/** The printer's SFTP server, keeping what it is sent in `directory`. Its host key and password are new each time. */
export async function startSftpStandIn(directory: string): Promise<SftpStandIn> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const password = createSecret();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  const hostKey = privateKey.export({ type: 'sec1', format: 'pem' });
  const fingerprint = hash('sha256', (ssh2.utils.parseKey(hostKey) as ParsedKey).getPublicSSH(), 'base64');

  function welcome(client: Connection): void {
    client.on('error', () => client.end());
    client.on('authentication', (login) => {
      const known =
        login.method === 'password' && login.username === USERNAME && isSameSecret(login.password, password);
      if (known) login.accept();
      else login.reject(['password']);
    });
    client.on('session', (accept) => accept().on('sftp', (acceptSftp) => serveFiles(acceptSftp(), directory)));
  }

  const ssh = new ssh2.Server({ hostKeys: [hostKey] }, welcome);
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    ssh.injectSocket(socket);
  });

  return {
    env: {
      SFTP_HOST: LOOPBACK,
      SFTP_PORT: String(await listenOnLoopback(server)),
      SFTP_USERNAME: USERNAME,
      SFTP_PASSWORD: password,
      SFTP_HOST_KEY: `SHA256:${fingerprint.replace(/=+$/, '')}`,
      SFTP_DIRECTORY: '/',
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
