import { z } from 'zod';
import { httpUrl, type Environment } from './environment.js';
import { readServerSettings } from './server.js';

export interface RegisterSettings {
  url: string;
  key: string;
  timeoutMs: number;
  /** Requests allowed in five minutes, across all instances. */
  rateLimit: number;
}

export interface SignInSettings {
  url: string;
  clientId: string;
  clientSecret: string;
  callbackUrl: string;
  /** With `{number}` in place of the company's. */
  companyScope: string;
  cryptoSecret: string;
  idleMinutes: number;
  timeoutMs: number;
}

export interface ReportsSettings {
  register?: RegisterSettings;
  signIn?: SignInSettings;
  confirmationTemplateId?: string;
  archiveToken?: string;
  webhookUrl?: string;
  /** Where reports are read, without a trailing slash. */
  siteUrl: string;
  dutyStart: string;
  maintenance: boolean;
  draftDays: number;
  filerDays: number;
  site?: { analyticsId?: string };
}

/** A host name alone means https. */
const origin = z.preprocess(
  (text) => (typeof text === 'string' && !text.includes('://') ? `https://${text}` : text),
  httpUrl,
);

const isPrivate = (url: string): boolean => /^(https:|http:\/\/(127\.0\.0\.1|localhost|\[::1\])([:/]|$))/.test(url);

export function readReportsSettings(env: Environment): ReportsSettings {
  const { publicUrl } = readServerSettings(env);
  const timeoutMs = env.count('COMPANIES_HOUSE_TIMEOUT_MS', 5000, 60_000);
  const register = readRegister(env, timeoutMs);
  const confirms = env.mode === 'deployed' && register && env.text('GOVNOTIFY_API_KEY');
  const templateId = z.guid('must be a UUID');
  const analyticsId = env.read(
    'GA_CODE',
    z
      .string()
      .regex(/^[A-Z]+-[A-Z\d-]+$/, 'must be an id such as G-AB12CD34')
      .optional(),
  );
  return {
    register,
    signIn: readSignIn(env, publicUrl, timeoutMs),
    confirmationTemplateId: env.read('GOVNOTIFY_TEMPLATE_ID', confirms ? templateId : templateId.optional()),
    archiveToken: env.text('API_TOKEN'),
    webhookUrl: env.read('WEBHOOK_URL', httpUrl.optional()),
    siteUrl: env.read('SEARCH_HOST', origin.optional()) ?? publicUrl,
    dutyStart: env.read('SERVICE_START_DATE', z.iso.date('must be a date such as 2017-04-06').default('2017-04-06')),
    maintenance: env.flag('MAINTENANCE'),
    draftDays: env.days('REPORT_DRAFT_RETENTION_DAYS'),
    filerDays: env.days('REPORT_FILER_RETENTION_DAYS'),
    site: env.flag('FILING_SITE', env.mode === 'local') ? { analyticsId } : undefined,
  };
}

function readRegister(env: Environment, timeoutMs: number): RegisterSettings | undefined {
  const key = env.text('COMPANIES_HOUSE_API_KEY');
  const host = env.text('COMPANIES_HOUSE_API_HOSTNAME');
  if (host && !key) env.refuse('COMPANIES_HOUSE_API_KEY is required when COMPANIES_HOUSE_API_HOSTNAME is set');
  if (host && !/^[\w.:[\]-]+$/.test(host))
    env.refuse('COMPANIES_HOUSE_API_HOSTNAME: must be a host name, with no scheme');
  const scheme = env.flag('COMPANIES_HOUSE_API_SECURE', true) ? 'https' : 'http';
  const rateLimit = env.read('COMPANIES_HOUSE_RATE_LIMIT', z.coerce.number().int().min(10).default(600));
  return key
    ? { url: `${scheme}://${host ?? 'api.company-information.service.gov.uk'}`, key, timeoutMs, rateLimit }
    : undefined;
}

function readSignIn(env: Environment, publicUrl: string, timeoutMs: number): SignInSettings | undefined {
  const names = ['OAUTH2_CLIENT_ID', 'OAUTH2_CLIENT_SECRET', 'OAUTH2_CALLBACK_URL', 'API_HOST'];
  if (!names.some((name) => env.text(name))) return undefined;
  if (!env.text('COMPANIES_HOUSE_API_KEY'))
    env.refuse('COMPANIES_HOUSE_API_KEY is required for Companies House sign-in');
  const identityUrl = origin.refine(isPrivate, 'must use https');
  const scope = z.string().regex(/^\S*\{number\}\S*$/, 'must be one scope, with {number} in it');
  return {
    url: env.read('API_HOST', identityUrl.default('https://identity.company-information.service.gov.uk')),
    clientId: env.read('OAUTH2_CLIENT_ID', z.string()),
    clientSecret: env.read('OAUTH2_CLIENT_SECRET', z.string()),
    callbackUrl: env.read('OAUTH2_CALLBACK_URL', httpUrl.default(`${publicUrl}/oauth2/callback`)),
    companyScope: env.read('OAUTH2_COMPANY_SCOPE', scope.default('https://api.companieshouse.gov.uk/company/{number}')),
    cryptoSecret: env.read('CRYPTO_SECRET', z.string().min(32, 'must have at least 32 characters')),
    idleMinutes: env.count(
      env.text('SESSION_TIMOUT_MINS') ? 'SESSION_TIMOUT_MINS' : 'SESSION_TIMEOUT_MINS',
      60,
      24 * 60,
    ),
    timeoutMs,
  };
}
