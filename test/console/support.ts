import { fileURLToPath } from 'node:url';
import { createSecret, hashSecret } from '../../src/support/secrets.js';
import { startFiling } from '../reports/support.js';
import { launchBrowser } from '../support/browser.js';
import { createSftpAccount } from '../support/servers.js';

const PATIENCE_MS = 90_000;

/** A page that notes in `faults` its script errors, policy violations and requests to other hosts. */
export async function newPage(browser, origin, faults, options = {}) {
  // The browser is far from the service's time zone, so that any mix-up of the two shows.
  const context = await browser.newContext({
    baseURL: `${origin}/admin/`,
    viewport: { width: 1280, height: 800 },
    timezoneId: 'America/Denver',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => /^http:\/\/127\.0\.0\.1:|^data:/.test(request.url()) || faults.push(request.url()));
  return page;
}

/** Docket with a printer, Notify, Companies House and the example service. */
export async function startEveryArea(env = {}) {
  const sftp = await createSftpAccount();
  const filing = await startFiling({
    ...sftp.env,
    SERVICES_DIR: fileURLToPath(new URL('../../services', import.meta.url)),
    SERVICE_NAME: 'example',
    ...env,
  });
  return { ...filing, sftp };
}

/** The same, and a browser. */
export async function startConsole(env = {}) {
  const [areas, browser] = await Promise.all([startEveryArea(env), launchBrowser()]);
  const { docket } = areas;
  const faults = [];

  /** A page signed in with this role. */
  async function signIn(role = 'ADMIN', options = {}) {
    const secret = createSecret();
    await docket.sql(
      `insert into docket.staff_sessions (secret_hash, subject, name, role, expires_at)
       values ($1, 'sam', 'Sam Example', $2, now() + interval '1 day')`,
      [hashSecret(secret), role],
    );
    const page = await newPage(browser, docket.url, faults, options);
    await page.context().addCookies([{ name: 'docket_staff', value: secret, url: docket.url }]);
    return page;
  }

  return { ...areas, browser, faults, signIn, stop: () => Promise.all([areas.stop(), browser.close()]) };
}

/** Waits until every panel has its answer. */
export async function settled(page) {
  await page.locator('h1').waitFor();
  await page.waitForFunction(() => !document.querySelector('.loading'));
}

export async function visit(page, path) {
  await page.goto(path);
  await settled(page);
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const row = (page, text) => page.getByRole('row').filter({ hasText: text });
export const shows = (within, text) => within.getByText(text).first().waitFor();
export const statusIs = (page, status) => page.locator('.page-head').getByText(status, { exact: true }).waitFor();

/** Presses a button, then the one in its dialog. */
export async function confirm(within, label, effect) {
  const dialog = (within.page?.() ?? within).getByRole('dialog');
  await button(within, label).click();
  await button(dialog, effect).click();
  await dialog.waitFor({ state: 'detached' });
}
