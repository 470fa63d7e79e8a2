import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { file, LONG_FORM, SHORT_FORM, startFiling } from '../reports/support.js';
import { launchBrowser } from '../support/browser.js';
import { audit, Tab } from './support.js';

const MARKUP = 'O\'Neil & <script>alert(1)</script> "Sons" Ltd';
let docket, house, stop, browser, tab;

beforeAll(async () => {
  const started = startFiling({ FILING_SITE: 'true', TRUSTED_PROXIES: '127.0.0.1' }, ['--role', 'api']);
  [{ docket, house, stop }, browser] = await Promise.all([started, launchBrowser()]);
  house.companies.add({ number: 'SC000123', name: MARKUP });
  tab = await Tab.open(browser, docket, {}, audit);
});
afterAll(() => Promise.all([browser.close(), stop()]));

const statusOf = async (path, headers = {}) => (await docket.client(headers).fetch(path)).status;
const halfOf = (year) => ({ financialYearStart: null, startDate: `${year}-01-01`, endDate: `${year}-06-30` });

describe('reading', () => {
  test('search leads to a company, its chart and a report, with markup shown as text and no outside request', async () => {
    const hosts = new Set();
    tab.page.on('request', (request) => hosts.add(new URL(request.url()).origin));
    for (const [year, averageDaysToPay] of [
      [2022, 99],
      [2021, 71],
      [2022, 48],
      [2023, 26],
    ]) {
      await file(docket, 'SC000123', { ...LONG_FORM, ...halfOf(year), averageDaysToPay, terms: MARKUP });
    }
    await file(docket, 'SC000123', { ...SHORT_FORM, ...halfOf(2020) });

    await tab.page.goto('/');
    await tab.fill({ q: 'sc123' });
    await tab.press('Search');
    expect(await tab.text('.site-hits')).toContain(`${MARKUP}\n\nCompany SC000123 · 5 reports`);
    await tab.press('Sons');
    expect(await tab.text('h1')).toBe(MARKUP);
    expect((await tab.text('figure ol')).match(/^\d+ days/gm)).toEqual(['71 days', '48 days', '26 days']);
    await tab.press('1 January 2022');
    expect(await tab.text()).toMatch(/has been replaced[^]*99 days/);
    await audit(tab);
    expect([...hosts]).toEqual([docket.url]);
    expect(await tab.page.locator('.govuk-cookie-banner').count()).toBe(0);
    expect(tab.complaints).toEqual([]);
  });

  test('search pages through 400 hits, says that there are more, and survives odd page sizes', async () => {
    await tab.page.goto('/search?q=ltd&page=15');
    await tab.press('Next');
    expect(await tab.text()).toContain('More than 400 companies found');
    expect([await tab.page.locator('.site-hits li').count(), await tab.page.locator('[rel=next]').count()]).toEqual([
      25, 0,
    ]);
    for (const query of ['items_per_page=0', 'items_per_page=1', 'page=-1', 'page=99999999999', 'q=again']) {
      expect(await statusOf(`/search?q=ltd&${query}`)).toBe(200);
    }
    for (const path of ['/search', '/search?q=', '/search?q=zzzz', '/company/09990002/reports', '/cookies']) {
      await tab.page.goto(path);
      await audit(tab);
    }
  });

  test('unknown and archived things are not found, helpfully', async () => {
    const { id } = await file(docket, '09990003');
    await docket.mutate(`mutation { reportArchive(id: ${id}) { userErrors { code } } }`);
    for (const path of [`/report/${id}`, '/report/x', '/company/01234567/reports', '/publish/01234567', '/nowhere']) {
      expect([(await tab.page.goto(path)).status(), await tab.text('h1')]).toEqual([404, 'Page not found']);
    }
    await audit(tab);
    expect((await (await docket.fetch('/nowhere')).json()).errors[0].extensions.code).toBe('NOT_FOUND');
  });

  test('a fault of our own gives the 500 page, without its details', async () => {
    await docket.sql('alter table docket.report_filers rename to away');
    const response = await tab.page
      .goto('/report/1')
      .finally(() => docket.sql('alter table docket.away rename to report_filers'));
    expect([response.status(), await tab.text('h1')]).toEqual([500, 'Sorry, there is a problem with the service']);
    expect(await tab.page.content()).not.toContain('report_filers');
    await audit(tab);
  });

  test('search says when Companies House is down, or the visitor has searched too much', async () => {
    house.inject({ reply: 500, times: 1 });
    expect((await tab.page.goto('/search?q=outage')).status()).toBe(503);
    expect(await tab.text('#q-error')).toContain('Try again in a few minutes');

    const search = (address, n) => statusOf(`/search?q=word${n}`, { 'x-forwarded-for': address });
    expect(await Promise.all(Array.from({ length: 35 }, (_, n) => search('192.0.2.1', n)))).toContain(429);
    expect(await search('192.0.2.2', 99)).toBe(200);
  });
});

describe('guidance', () => {
  test('"Do I need to report?" asks until it knows, with the limits for that year', async () => {
    const choose = async (label) => {
      await tab.page.getByLabel(label, { exact: true }).check();
      await tab.press('Continue');
    };
    await tab.page.goto('/decide');
    await tab.press('Continue');
    await tab.fill({ start: ['6', '4', '25'] });
    await tab.press('Continue');
    await tab.press('Continue');
    expect(await tab.text('.govuk-error-summary')).toContain('Select an answer');
    for (const label of ['Yes', 'Its third or later']) await choose(label);
    expect(await tab.text('h1')).toContain('£54 million');
    for (const label of ['Yes', 'No', 'No']) await choose(label);
    expect(await tab.text('h1')).toBe('Your business does not need to report');
    await tab.press('Back');
    for (const label of ['Yes', 'No']) await choose(label);
    expect(await tab.text('h1')).toBe('Your business must report');
    await audit(tab);
    expect(await statusOf('/decide?start-day=1&start-month=1&start-year=25&answer-colour=red')).toBe(400);
  });

  test('the calculator gives periods and deadlines', async () => {
    await tab.page.goto('/deadlines');
    await tab.fill({ start: ['1', '1', '16'], end: ['31', '12', '15'] });
    await tab.press('Show deadlines');
    expect(await tab.text('#end-error')).toContain('must end after it starts');
    await tab.fill({ 'end-year': '2016' });
    await tab.press('Show deadlines');
    expect(await tab.text()).toMatch(/first one that counts[^]*30 June 2018\s+30 July 2018[^]*30 January 2019/);
    await audit(tab);
  });
});

describe('settings', () => {
  async function withSettings(env, work) {
    const other = await docket.another(env, ['--role', 'api']);
    const own = await Tab.open(browser, other, {}, audit);
    await work(own, other).finally(() => other.stop());
  }

  test('GA_CODE loads analytics only after consent, and never while signed in', () =>
    withSettings({ GA_CODE: 'G-TEST123' }, async (own, other) => {
      let loads = 0;
      await own.page.route(/google/, (route) => (loads++, route.fulfill({ body: '', contentType: 'text/javascript' })));
      const loadsOn = async (path) => {
        const before = loads;
        await own.page.goto(path);
        return loads - before;
      };
      expect(await loadsOn('/search?q=widgets')).toBe(0);
      await own.press('Accept analytics cookies');
      expect([own.page.url(), loads]).toEqual([`${other.url}/search?q=widgets`, 1]);
      expect(await loadsOn('/oauth2/callback?state=stale&code=secret')).toBe(0);

      await own.page.goto('/publish/09990001');
      await own.signIn();
      expect([await loadsOn('/publish/09990001'), await loadsOn('/'), loads]).toEqual([0, 0, 1]);
      await own.page.goto('/publish/09990001');
      await own.press('Sign out');
      expect(loads).toBe(2);

      await own.page.context().addCookies([{ name: '_ga_TEST123', value: 'x', url: other.url }]);
      await own.page.goto('/cookies');
      await own.fill({ analytics: false });
      await own.press('Save cookie settings');
      expect(await loadsOn('/')).toBe(0);
      expect((await own.page.context().cookies()).map(({ name }) => name).sort()).toEqual([
        'docket_analytics',
        'docket_browser',
      ]);
      expect(own.complaints).toEqual([]);
    }));

  test('MAINTENANCE closes filing and leaves reading open', () =>
    withSettings({ MAINTENANCE: 'true' }, async (own) => {
      for (const [path, status] of [
        ['/search?q=widgets', 200],
        ['/report/1', 200],
        ['/publish', 503],
        ['/publish/09990001/period', 503],
      ]) {
        expect((await own.page.goto(path)).status()).toBe(status);
      }
      expect(await own.text('h1')).toBe('Publishing is closed for maintenance');
      await audit(own);
    }));

  test('a server that is too busy says so in a page', () =>
    withSettings({ MAX_CONCURRENT_REQUESTS: '1' }, async (_, other) => {
      const unfinished = request(`${other.url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', expect: '100-continue' },
      });
      await once(
        unfinished.on('error', () => undefined),
        'continue',
      );
      const response = await other
        .client({ accept: 'text/html' })
        .fetch('/')
        .finally(() => unfinished.destroy());
      expect([response.status, await response.text()]).toEqual([
        503,
        expect.stringContaining('Try again in a few minutes'),
      ]);
    }));

  test('when deployed, the site is off unless asked for', () =>
    withSettings({ FILING_SITE: '' }, async (_, other) => {
      expect([(await other.fetch('/search')).status, (await other.fetch('/export/csv/')).status]).toEqual([404, 200]);
    }));
});
