import { existsSync } from 'node:fs';
import {
  findProgram,
  POSTGRES,
  REDIS,
  type SystemPackage,
  versionedFolders,
} from '../../../src/local/servers/programs.js';

// The rabbitmq-server on Debian's PATH is a wrapper that switches to the system's own account and data.
export const RABBITMQ: SystemPackage = {
  apt: 'rabbitmq-server',
  brew: 'rabbitmq',
  find: () => findProgram('rabbitmq-server', ['/usr/lib/rabbitmq/bin']),
};

export const OPENSSH: SystemPackage = { apt: 'openssh-server', find: () => findProgram('sshd') };

/** Gives sshd a made-up account with a password, so that the system's accounts stay untouched. Linux only. */
export const NSS_WRAPPER: SystemPackage = {
  apt: 'libnss-wrapper',
  find: () =>
    [...versionedFolders('/usr/lib', /-linux-/), '/usr/lib64', '/usr/lib']
      .map((folder) => `${folder}/libnss_wrapper.so`)
      .find(existsSync),
};

export const CHROMIUM: SystemPackage = {
  apt: 'chromium',
  brew: 'google-chrome',
  find: () =>
    process.env.CHROMIUM_PATH ??
    findProgram('google-chrome') ??
    findProgram('chromium') ??
    findProgram('chromium-browser') ??
    findProgram('Google Chrome', ['/Applications/Google Chrome.app/Contents/MacOS']),
};

const GNUPG: SystemPackage = { apt: 'gnupg', brew: 'gnupg', find: () => findProgram('gpg') };
const OPENSSL: SystemPackage = { apt: 'openssl', find: () => findProgram('openssl') };

export const TEST_PACKAGES = [
  POSTGRES,
  REDIS,
  RABBITMQ,
  OPENSSH,
  OPENSSL,
  GNUPG,
  CHROMIUM,
  ...(process.platform === 'linux' ? [NSS_WRAPPER] : []),
];
