import { join } from 'node:path';
import type { StandIn } from '../stand-in.js';
import { startSftpStandIn } from './server.js';

export const sftpStandIn: StandIn = {
  name: 'SFTP',
  replacedBy: ['HOST', 'PORT', 'USERNAME', 'PASSWORD', 'PRIVATE_KEY', 'HOST_KEY', 'DIRECTORY'].map(
    (name) => `SFTP_${name}`,
  ),
  async start({ home }) {
    const directory = join(home, 'sftp');
    const server = await startSftpStandIn(directory);
    return { env: server.env, detail: directory, stop: () => server.close() };
  },
};
