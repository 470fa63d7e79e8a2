import { type Browser, chromium } from 'playwright-core';
import { locate } from '../../src/local/servers/programs.js';
import { CHROMIUM } from './servers/packages.js';

/** The system's Chromium, headless, able to resolve no name but this machine's. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: locate(CHROMIUM),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
}
