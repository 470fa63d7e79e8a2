import { z } from 'zod';
import { httpUrl, type Environment } from './environment.js';

export interface NotifySettings {
  baseUrl: string;
  apiKey: string;
  timeoutMs: number;
}

export interface MessagesSettings {
  /** Without these, messages wait. */
  notify?: NotifySettings;
  receiptToken?: string;
  perMinute: number;
  perDay: number;
  /** Requests in flight from one worker, for each kind of message. */
  concurrency: number;
  /** How long Notify can say whether it took an e-mail. */
  notifyRetentionDays: number;
  retentionDays: number;
}

const NOTIFY_URL = 'https://api.notifications.service.gov.uk';
/** A request must end well inside its lease. */
const MAX_TIMEOUT_MS = 20_000;

const apiKey = z
  .string()
  .trim()
  .regex(
    /([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}-?){2}(?<!-)$/i,
    'must be a whole Notify key: its name, then two UUIDs',
  );
const receiptToken = z.string().trim().min(10, 'must have at least 10 characters, as Notify demands');

export function readMessagesSettings(env: Environment): MessagesSettings {
  if (env.text('GOVNOTIFY_BASE_URL')) env.together('GOVNOTIFY_BASE_URL', 'GOVNOTIFY_API_KEY');
  const key = env.read('GOVNOTIFY_API_KEY', apiKey.optional());
  const baseUrl = env.read('GOVNOTIFY_BASE_URL', httpUrl.default(NOTIFY_URL));
  const timeoutMs = env.count('GOVNOTIFY_TIMEOUT_MS', MAX_TIMEOUT_MS, MAX_TIMEOUT_MS);
  return {
    notify: key ? { apiKey: key, baseUrl, timeoutMs } : undefined,
    receiptToken: env.read('GOVNOTIFY_RECEIPT_TOKEN', receiptToken.optional()),
    perMinute: env.count('GOVNOTIFY_RATE_LIMIT', 3000),
    perDay: env.count('GOVNOTIFY_DAILY_LIMIT', 250_000, 1_000_000_000),
    concurrency: env.count('GOVNOTIFY_CONCURRENCY', 128, 1000),
    notifyRetentionDays: env.days('GOVNOTIFY_RETENTION_DAYS', 7),
    retentionDays: env.days('MESSAGE_RETENTION_DAYS'),
  };
}
