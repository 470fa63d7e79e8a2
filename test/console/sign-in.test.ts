import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { readAccessSettings } from '../../src/config/access.js';
import { Environment } from '../../src/config/environment.js';
import { roleOf } from '../../src/domain/access/single-sign-on.js';
import { launchBrowser } from '../support/browser.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';
import { freePort } from '../support/servers.js';
import { startProvider } from './provider.js';
import { button, link, newPage, shows } from './support.js';

const faults = [];
let provider, docket, browser;

beforeAll(async () => {
  const port = await freePort();
  provider = await startProvider(`http://127.0.0.1:${port}`);
  [docket, browser] = await Promise.all([
    startDocket({ ...provider.env, PORT: String(port), OIDC_OPERATOR_VALUES: 'Post room, Helpdesk' }, [
      '--role',
      'api',
    ]),
    launchBrowser(),
  ]);
});
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  expect(faults.splice(0)).toEqual([]);
});
afterAll(() => Promise.all([docket.stop(), browser.close(), provider.close()]));

const signInPage = (page) => page.getByRole('heading', { name: 'Sign in' });
const viewerOf = async (page) =>
  (await (await page.request.post('/graphql', { data: { query: '{ viewer { name role } }' } })).json()).data.viewer;

async function signIn(account, path = '.') {
  provider.account = account;
  const page = await newPage(browser, docket.url, faults);
  await page.goto(path);
  await link(page, 'Sign in with your staff account').click();
  return page;
}

/** A client that carries the page's cookie. */
async function clientOf(page) {
  const { value } = (await page.context().cookies()).find(({ name }) => name === 'docket_staff');
  return docket.client({ cookie: `docket_staff=${value}` });
}

test.each([
  ['docket-viewer', 'VIEWER'],
  [['Canteen', 'Helpdesk'], 'OPERATOR'],
  [['docket-viewer', 'docket-admin'], 'ADMIN'],
])('the claim %j gives the role %s, on the page that was asked for', async (roles, role) => {
  const page = await signIn({ sub: role, name: 'Zoë Example', roles }, 'letters?status=HELD');
  await shows(page, 'No letters match');
  expect(page.url()).toBe(`${docket.url}/admin/letters?status=HELD`);
  expect(await viewerOf(page)).toEqual({ name: 'Zoë Example', role });
  expect(await page.evaluate(() => document.cookie)).toBe('');
});

test('someone with no role gets nothing, and the attempt is logged', async () => {
  const page = await signIn({ sub: 'outsider', name: 'Out Sider', roles: ['admin', 'docket-operator'] });
  await shows(page, 'Your account has no role');
  expect(await viewerOf(page)).toBeNull();
  expect(
    (await docket.query('{ auditLog(actorId: "staff:outsider") { nodes { actorName action outcome } } }')).auditLog
      .nodes,
  ).toEqual([{ actorName: 'Out Sider', action: 'staffSignIn', outcome: 'REFUSED' }]);
});

test("the provider's answer works once, and only in the browser that asked", async () => {
  provider.account = { sub: 'careful', roles: 'docket-admin' };
  const [asker, other] = await Promise.all([1, 2].map(() => newPage(browser, docket.url, faults)));
  const follow = async (page, url) => (await page.request.get(url, { maxRedirects: 0 })).headers().location;
  let answer = `${docket.url}/admin/oidc?returnTo=//elsewhere.invalid/admin/`;
  while (!answer.includes('/oidc/callback?')) answer = new URL(await follow(asker, answer), answer).href;

  expect(await follow(other, answer)).toBe('/admin/?signIn=failed');
  await follow(other, '/admin/oidc');
  expect(await follow(other, answer)).toBe('/admin/?signIn=failed');
  expect(await viewerOf(other)).toBeNull();

  expect(await follow(asker, answer)).toBe('/admin/');
  expect(await viewerOf(asker)).toEqual({ name: 'careful', role: 'ADMIN' });
  expect(await follow(asker, answer)).toBe('/admin/?signIn=failed');
});

test('a provider that is down fails the sign-in, and needs no restart when it returns', async () => {
  provider.down = true;
  const page = await signIn({ sub: 'patient', roles: 'docket-viewer' });
  await shows(page, 'Sign-in did not finish');
  provider.down = false;
  await link(page, 'Sign in with your staff account').click();
  await shows(page, 'Needs attention');
});

test("signing out closes the session's sockets, and its other tabs", async () => {
  const page = await signIn({ sub: 'leaver', roles: 'docket-viewer' });
  await shows(page, 'Needs attention');
  const tab = await page.context().newPage();
  await tab.goto('schedules');
  await shows(tab, 'The background jobs');
  const socket = await (await clientOf(page)).subscribe('subscription { overviewChanged }');

  await button(page, 'Sign out').click();
  expect(await socket.closed).toBe(4403);
  await Promise.all([signInPage(page).waitFor(), signInPage(tab).waitFor()]);
});

test('so does expiry', async () => {
  const page = await signIn({ sub: 'stayer', roles: 'docket-viewer' });
  await shows(page, 'Needs attention');
  const client = await clientOf(page);
  // A socket that opens after the expiry is a stranger's, and has no session to lose.
  const socket = await eventually(async () => {
    await docket.sql(`update docket.staff_sessions set expires_at = now() + interval '3 s' where subject = 'stayer'`);
    const watching = await client.subscribe('subscription { overviewChanged }');
    expect((await client.query('{ viewer { name } }')).viewer).not.toBeNull();
    return watching;
  });
  await page.reload();
  expect(await socket.closed).toBe(4403);
  await signInPage(page).waitFor();
});

test('a one-time link signs in once', async () => {
  const url = (await docket.cli(['login'])).stdout.trim();
  const [first, second] = await Promise.all([1, 2].map(() => newPage(browser, docket.url, faults)));
  await first.goto(url);
  await button(first, 'Run export now').waitFor();
  await second.goto(url);
  await shows(second, 'has been used already');
});

function settingsFrom(variables) {
  const env = new Environment({ ...provider.env, ...variables }, 'deployed');
  const { openId } = readAccessSettings(env);
  env.finish();
  return openId;
}

test.each([
  ['realm_access.roles', { realm_access: { roles: ['docket-operator'] } }, 'OPERATOR'],
  ['https://example.com/roles', { 'https://example.com/roles': ['docket-admin'] }, 'ADMIN'],
  ['realm_access.roles', { realm_access: null, roles: ['docket-admin'] }, undefined],
  ['roles', { roles: 'not-docket-admin' }, undefined],
])('the role claim %s is read from %j as %s', (name, claims, role) => {
  expect(roleOf({ sub: 'x', ...claims }, settingsFrom({ OIDC_ROLE_CLAIM: name }))).toBe(role);
});

test.each([
  [{ OIDC_CLIENT_SECRET: '' }, 'OIDC_CLIENT_SECRET is required'],
  [{ OIDC_ISSUER: 'http://localhost.invalid' }, 'must use https'],
  [{ OIDC_SCOPES: 'profile' }, 'include openid'],
])('the settings %j are refused', (variables, message) => {
  expect(() => settingsFrom(variables)).toThrow(message);
});
