import { randomUUID } from 'node:crypto';
import { startCompaniesHouseStandIn } from '../../src/local/stand-ins/companies-house/index.js';
import { startNotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { startDocket } from '../support/docket.js';

export const SHORT_FORM = {
  financialYearStart: '2023-01-01',
  startDate: '2023-01-01',
  endDate: '2023-06-30',
  hasQualifyingContracts: false,
  confirmedBy: 'Alex Director',
  confirmed: true,
};

export const LONG_FORM = {
  ...SHORT_FORM,
  hasQualifyingContracts: true,
  didMakePayments: true,
  averageDaysToPay: 34,
  percentWithin30Days: 60,
  percentWithin60Days: 30,
  percentBeyond60Days: 10,
  percentPaidLaterThanAgreedTerms: 12,
  shortestPaymentPeriod: 30,
  terms: 'Thirty days, "net"\nfrom the invoice',
  maximumContractPeriod: 60,
  disputeResolution: 'Ring us',
  offerEInvoicing: true,
  offerSupplyChainFinance: false,
  retentionChargesInPolicy: false,
  retentionChargesInPast: false,
};

export const REGIME_3_FORM = {
  ...LONG_FORM,
  financialYearStart: '2025-04-01',
  startDate: '2025-04-01',
  endDate: '2025-09-30',
  poundsWithin30Days: 6_000_000_000,
  poundsWithin60Days: 300,
  poundsBeyond60Days: 100,
  poundsPaidLaterThanAgreedTerms: 120,
  percentLateBecauseOfDispute: 2,
  hasConstructionContracts: true,
  hasRetentionClauses: true,
  retentionInAllContracts: false,
  retentionInStandardTerms: true,
  retentionInSpecificCircumstances: true,
  retentionCircumstances: 'Roofing',
  retentionAboveSum: true,
  retentionSum: 50_000,
  retentionHasStandardRate: true,
  retentionStandardRate: 5,
  retentionHasParity: false,
  retentionRelease: 'On completion',
  retentionReleasedInStages: false,
  retentionPercentOfClientRetentions: 140,
  retentionPercentOfPayments: 3,
};

export const FILE = `
  mutation ($company: String!, $key: String!, $email: String, $input: ReportInput!) {
    reportFile(companyNumber: $company, idempotencyKey: $key, filerEmail: $email, input: $input) {
      report { id reference companyNumber companyName regime filerEmail url confirmation { id status } }
      userErrors { code field message }
    }
  }`;

export const filing = (company, input = SHORT_FORM, more = {}) => ({ company, input, key: randomUUID(), ...more });

export const file = async (client, company, input = SHORT_FORM, more = {}) =>
  (await client.mutate(FILE, filing(company, input, more))).report;

export const codeOf = ({ errors }) => errors?.[0].extensions.code;

/** Docket with stand-ins for Companies House and Notify. */
export async function startFiling(env = {}, args = []) {
  const [house, notify] = await Promise.all([startCompaniesHouseStandIn(), startNotifyStandIn()]);
  const settings = { ...house.env, ...house.signInEnv, ...notify.env, CRYPTO_SECRET: randomUUID(), ...env };
  const docket = await startDocket(settings, args);
  notify.sendReceiptsTo(docket.url);
  return { docket, house, notify, stop: () => Promise.all([docket.stop(), house.close(), notify.close()]) };
}

const cookieOf = (response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

/** Goes as far as Companies House's redirect, as a browser would. */
export async function authorise(docket, company, { email = 'filer@example.com', returnTo = '/', cancel = '' } = {}) {
  const begun = await docket.client().fetch(`/oauth2/sign-in?${new URLSearchParams({ company, return_to: returnTo })}`);
  const body = new URLSearchParams({ email, code: 'DOCKET', cancel });
  const authorised = await fetch(begun.headers.get('location'), { method: 'POST', body, redirect: 'manual' });
  return { browser: docket.client({ cookie: cookieOf(begun) }), callback: authorised.headers.get('location') };
}

/** A client that holds a new filer's cookie. */
export async function signIn(docket, company, options = {}) {
  const { browser, callback } = await authorise(docket, company, options);
  const response = await browser.fetch(callback);
  return Object.assign(docket.client({ cookie: cookieOf(response) }), { response });
}
