import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import { authorise, startFiling } from '../reports/support.js';
import { launchBrowser } from '../support/browser.js';
import { eventually } from '../support/eventually.js';
import { audit, Tab } from './support.js';

let docket, house, stop, browser;
beforeAll(async () => {
  // Every tab is one visitor, whose allowance must not depend on how fast they go.
  const started = startFiling({ FILING_SITE: 'true', COMPANIES_HOUSE_RATE_LIMIT: '6000' });
  [{ docket, house, stop }, browser] = await Promise.all([started, launchBrowser()]);
});
afterAll(() => Promise.all([browser.close(), stop()]));

const PERIOD = {
  financialYearStart: ['1', '4', '25'],
  startDate: [' 01', 'April', '2025'],
  endDate: ['30', '9', '25'],
};
const SHORT_FORM = [PERIOD, { hasQualifyingContracts: false }, { paymentCodes: false }];
const CHANGES = 'From 60 days\n  to <b>30</b>';
const LONG_FORM = [
  PERIOD,
  { hasQualifyingContracts: true },
  { didMakePayments: true },
  { averageDaysToPay: ' 34 days', percentWithin30Days: '45%', percentWithin60Days: '45 %', percentBeyond60Days: '10' },
  {
    poundsWithin30Days: '£1,200',
    poundsWithin60Days: '300',
    poundsBeyond60Days: '0',
    poundsPaidLaterThanAgreedTerms: '50',
  },
  { percentPaidLaterThanAgreedTerms: '12', percentLateBecauseOfDispute: '2' },
  { shortestPaymentPeriod: '30', terms: '=Thirty days' },
  { maximumContractPeriod: '60' },
  { paymentTermsChanged: true, 'paymentTermsChanged-details': CHANGES },
  { suppliersNotified: false },
  { hasConstructionContracts: true },
  { hasRetentionClauses: true },
  {
    retentionInAllContracts: false,
    retentionInStandardTerms: true,
    retentionInSpecificCircumstances: false,
    retentionAboveSum: true,
    retentionSum: '£50,000',
  },
  { retentionHasStandardRate: true, retentionStandardRate: '5%', retentionHasParity: false },
  { retentionRelease: 'On completion', retentionReleasedInStages: false },
  { retentionPercentOfClientRetentions: '140%', retentionPercentOfPayments: '3' },
  { disputeResolution: 'Ring us' },
  {
    offerEInvoicing: true,
    offerSupplyChainFinance: false,
    retentionChargesInPolicy: false,
    retentionChargesInPast: false,
  },
  { paymentCodes: true, 'paymentCodes-details': 'Fair Payment Code' },
];

async function startReport(number, options = {}, onPage = undefined) {
  const tab = await Tab.open(browser, docket, options, onPage);
  await tab.page.goto('/publish');
  await tab.fill({ q: number.slice(1) });
  await tab.press('Search');
  await tab.press('Ltd');
  await tab.signIn();
  await tab.press('Start now');
  return tab;
}

async function declare(tab) {
  await tab.press('Continue');
  await tab.fill({ confirmedBy: 'Alex Director', confirmed: true });
}

const rowsOf = async (number) =>
  Papa.parse(await (await docket.client().fetch('/export/csv/')).text()).data.filter((row) => row[7] === number);

describe.each([
  ['on', true, '09990011', '09990012'],
  ['off', false, '09990013', '09990014'],
])('with JavaScript %s', (_, javaScriptEnabled, shortCompany, longCompany) => {
  test('a short form goes from search to confirmation, the public page and the CSV', async () => {
    const tab = await startReport(shortCompany, { javaScriptEnabled });
    await tab.answer(...SHORT_FORM);
    await declare(tab);
    await tab.press('Publish report');
    const [[id, ...cells]] = await rowsOf(shortCompany);
    expect(cells.slice(0, 4)).toEqual(['Regime-3', '2025-04-01', '2025-04-01', '2025-09-30']);
    await eventually(async () => {
      await tab.page.reload();
      expect(await tab.text()).toMatch(
        new RegExp(`${id.padStart(5, '0')}[^]*Delivered It has reached filer@example.com`),
      );
    });
    await tab.press('Read the published report');
    expect(await tab.text()).toMatch(/1 April 2025 to 30 September 2025[^]*Alex Director/);
  });

  test('a long Regime-3 form does too, on accessible pages', async () => {
    const tab = await startReport(longCompany, { javaScriptEnabled }, javaScriptEnabled ? audit : undefined);
    await tab.answer(...LONG_FORM);
    // Saving a page again must not alter its text.
    await tab.press('Change Payment terms changed');
    await tab.answer({});
    expect(await tab.text()).toMatch(/Check your answers[^]*£1,200/);
    await declare(tab);
    await tab.press('Publish report');
    await tab.press('Read the published report');
    expect(await tab.text()).toContain('to <b>30</b>');
    await tab.press('See all reports');
    expect(await tab.text('figure')).toContain('34 days');

    const [row] = await rowsOf(longCompany);
    expect(row.slice(8, 26)).toEqual([
      ...'True True True True 34 1200 300 0 45 45 10 50 12 2 30'.split(' '),
      '',
      "'=Thirty days",
      CHANGES,
    ]);
    expect([row[35], row[37], row[43], row[46]]).toEqual(['50000', '5', '140', 'Fair Payment Code']);
    expect(tab.complaints).toEqual([]);
  });

  test('errors are summarised with focus, repeated beside the field, and keep what was typed', async () => {
    const tab = await startReport(javaScriptEnabled ? '09990015' : '09990016', { javaScriptEnabled });
    await tab.answer({ ...PERIOD, endDate: ['31', '9', '25'] });
    await tab.page.reload();
    const message = 'Reporting period end date must be a real date';
    await eventually(async () => expect(await tab.text(':focus')).toContain(message));
    expect(await tab.text('#endDate-error')).toContain(message);
    expect(await tab.page.getByRole('link', { name: message }).getAttribute('href')).toBe('#endDate-day');
    expect(await tab.page.inputValue('#endDate-day')).toBe('31');
    expect(await tab.page.title()).toMatch(/^Error: /);
    if (javaScriptEnabled) await audit(tab);

    await tab.answer(PERIOD, { hasQualifyingContracts: false }, { paymentCodes: true });
    expect(await tab.text('#paymentCodes-details-error')).toContain('Enter the name of the code');
    if (javaScriptEnabled) await audit(tab);
  });
});

test('answers survive Back and signing in again, and a change asks only what is new', async () => {
  const tab = await startReport('09990017');
  await tab.answer(PERIOD, { hasQualifyingContracts: false });
  await tab.page.goBack();
  expect(await tab.page.isChecked('[value=no]')).toBe(true);
  await tab.press('Sign out');
  await tab.page.goto('/publish/9990017');
  await tab.signIn();
  expect(await tab.text()).toMatch(/will be deleted on \d+ \w+ \d{4}/);
  await audit(tab);
  await tab.press('Continue');
  expect(tab.path).toBe('/publish/09990017/payment-codes');

  await docket.sql(`update docket.filer_sessions set last_seen_at = now() - interval '61 minutes'`);
  await tab.answer({ paymentCodes: true, 'paymentCodes-details': 'Typed "slowly"\nover lunch' });
  await audit(tab);
  const [other] = await Promise.all([tab.page.waitForEvent('popup'), tab.page.getByText('opens in new tab').click()]);
  await other.waitForLoadState();
  await new Tab(other).press('Sign in');
  await tab.press('Try again');
  expect(await tab.text()).toMatch(/Check your answers[^]*Typed "slowly"\nover lunch/);

  await tab.press('Change Had qualifying contracts');
  await tab.answer({ hasQualifyingContracts: true }, { didMakePayments: false });
  expect(tab.path).toBe('/publish/09990017/late-payments');
  await tab.page.goto('/publish/09990017/declaration');
  expect(tab.path).toBe('/publish/09990017/late-payments');

  await tab.page.goto('/publish/09990017');
  await tab.page.getByText('Start again instead').click();
  await tab.press('Delete my answers');
  expect(await tab.text('h1')).toBe('Start a report');
});

test('a double click files once, and an outage at Companies House loses nothing', async () => {
  const tab = await startReport('09990018');
  await tab.answer(...SHORT_FORM);
  await declare(tab);
  house.inject({ path: '/oauth2/verify', reply: 500, times: 1 });
  await tab.press('Publish report');
  expect(await tab.text('h1')).toBe('Your report has not been published yet');
  await audit(tab);

  const form = await tab.page.$eval('main form', (element) => Object.fromEntries(new FormData(element)));
  const click = () => tab.page.request.post(tab.page.url(), { form });
  const pages = [...(await Promise.all([click(), click()])), await click()];
  const rows = await rowsOf('09990018');
  expect(rows).toHaveLength(1);
  expect(pages.map((page) => new URL(page.url()).pathname)).toEqual(
    Array(3).fill(`/publish/09990018/filed/${rows[0][0]}`),
  );
  expect(await docket.sql(`select from docket.report_drafts where company_number = '09990018'`)).toEqual([]);
});

test('a fault while saving keeps what was typed', async () => {
  const tab = await startReport('09990024');
  await tab.answer(PERIOD, { hasQualifyingContracts: false });
  await docket.sql('alter table docket.report_drafts rename to away');
  await tab
    .answer({ paymentCodes: true, 'paymentCodes-details': 'Typed just once' })
    .finally(() => docket.sql('alter table docket.away rename to report_drafts'));
  expect(await tab.text('h1')).toBe('Sorry, there is a problem with the service');
  await tab.press('Try again');
  expect(await tab.text()).toMatch(/Check your answers[^]*Typed just once/);
});

test("one company's sign-in cannot file for another, or see its draft or its filer's address", async () => {
  const owner = await startReport('09990019');
  await owner.answer(...SHORT_FORM);
  await declare(owner);
  await owner.press('Publish report');
  const filed = owner.path;
  await owner.page.goto('/publish/09990019/period');
  await owner.answer(
    PERIOD,
    { hasQualifyingContracts: false },
    { paymentCodes: true, 'paymentCodes-details': 'Secret code' },
  );

  const rival = await Tab.open(browser, docket);
  await rival.page.goto('/publish/09990020');
  await rival.signIn('rival@example.com');
  const token = await rival.page.locator('[name=token]').first().inputValue();
  for (const [path, status] of [
    ['/publish/09990019/check', 403],
    [filed, 403],
    [filed.replace('09990019', '09990020'), 200],
  ]) {
    expect((await rival.page.goto(path)).status()).toBe(status);
    expect(await rival.page.content()).not.toMatch(/Secret code|filer@example.com/);
  }
  const form = { token, key: 'k', confirmedBy: 'Rival', confirmed: 'yes' };
  expect((await rival.page.request.post('/publish/09990019/declaration', { form })).status()).toBe(403);
  expect(await rowsOf('09990019')).toHaveLength(1);
});

test('a forged form post or sign-in callback is refused', async () => {
  const tab = await startReport('09990021');
  const token = await tab.page.locator('[name=token]').first().inputValue();
  const stranger = await startReport('09990022');
  const strangersToken = await stranger.page.locator('[name=token]').first().inputValue();
  const post = async (form, headers = {}) =>
    (
      await tab.page.request.post('/publish/09990021/contracts', {
        form: { hasQualifyingContracts: 'no', ...form },
        headers,
      })
    ).status();
  expect([
    await post({}),
    await post({ token: strangersToken }),
    await post({ token }, { origin: 'https://evil.example' }),
  ]).toEqual([403, 403, 403]);
  expect(await docket.sql(`select from docket.report_drafts where company_number = '09990021'`)).toEqual([]);
  expect(await post({ token })).toBe(200);
  expect((await tab.page.request.post('/publish/09990021/contracts', { data: { token } })).status()).toBe(415);

  const { callback } = await authorise(docket, '09990022', { email: 'forger@example.com' });
  expect((await tab.page.goto(callback)).status()).toBe(403);
  expect(await tab.text()).toContain('was not started in this browser');
  await audit(tab);
  await tab.page.goto('/publish/09990021');
  expect(await tab.text('.site-session')).toContain('filer@example.com');
});

test('a cancelled sign-in says so, and an answer too long to save stays on the page', async () => {
  const tab = await Tab.open(browser, docket);
  // Under another of the server's names, which has cookies of its own.
  await tab.page.goto(`${docket.url.replace('127.0.0.1', 'localhost')}/publish/09990023`);
  await tab.press('Sign in with Companies House');
  await tab.press('Cancel');
  expect(await tab.text('.govuk-error-summary')).toContain('You did not finish signing in');
  await audit(tab);

  await tab.signIn();
  await tab.page.goto('/publish/09990023/payment-codes');
  await tab.answer({ paymentCodes: true, 'paymentCodes-details': 'a'.repeat(100_001) });
  expect(await tab.text('.govuk-error-summary')).toContain('too long to save');
  expect(await tab.page.inputValue('textarea')).toHaveLength(100_001);
});
