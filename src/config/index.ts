import { Info } from 'luxon';
import { z } from 'zod';
import { readAccessSettings, type AccessSettings } from './access.js';
import { readDatabaseUrl } from './database.js';
import { Environment, type Mode, type Variables } from './environment.js';
import { readMessagesSettings, type MessagesSettings } from './messages.js';
import { readPlansSettings, type PlansSettings } from './plans.js';
import { readPrintingSettings, type PrintingSettings } from './printing.js';
import { readRecordsSettings, type RecordsSettings } from './records.js';
import { readReportsSettings, type ReportsSettings } from './reports.js';
import { readRetentionSettings, type RetentionSettings } from './retention.js';
import { readServerSettings, type ServerSettings } from './server.js';

export interface Settings {
  mode: Mode;
  production: boolean;
  logLevel: string;
  timeZone: string;
  databaseUrl: string;
  databasePoolSize: number;
  redisUrl: string;
  amqpUrl?: string;
  server: ServerSettings;
  access: AccessSettings;
  printing: PrintingSettings;
  records: RecordsSettings;
  retention: RetentionSettings;
  messages: MessagesSettings;
  reports: ReportsSettings;
  plans: PlansSettings;
}

const logLevel = z.enum(['debug', 'info', 'warn', 'error', 'silent']);
const timeZone = z.string().refine((zone) => Info.isValidIANAZone(zone), 'must be a zone such as Europe/London');
/** Publishing, retention and encryption each hold one connection while they work on another. */
const poolSize = z.coerce.number('must be a whole number').int().min(4, 'must be at least 4').default(16);

export function readSettings(variables: Variables, mode: Mode): Settings {
  const env = new Environment(variables, mode);
  const settings: Settings = {
    mode,
    production: env.production,
    logLevel: env.read('LOG_LEVEL', logLevel.default('info')),
    timeZone: env.read('TIME_ZONE', timeZone.default('Europe/London')),
    databaseUrl: readDatabaseUrl(env),
    databasePoolSize: env.read('DATABASE_POOL_SIZE', poolSize),
    redisUrl: env.read('REDIS_URL', z.string().regex(/^(rediss?:\/)?\//, 'must start with redis:// or rediss://')),
    amqpUrl: env.read('AMQP_URL', z.url({ protocol: /^amqps?$/, error: 'must be an amqp or amqps URL' }).optional()),
    server: readServerSettings(env),
    access: readAccessSettings(env),
    printing: readPrintingSettings(env),
    records: readRecordsSettings(env),
    retention: readRetentionSettings(env),
    messages: readMessagesSettings(env),
    reports: readReportsSettings(env),
    plans: readPlansSettings(env),
  };
  env.finish();
  return settings;
}
