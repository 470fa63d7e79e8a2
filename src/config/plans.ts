import { z } from 'zod';
import { httpUrl, type Environment } from './environment.js';

const SERVICES = ['case', 'exercise', 'survey', 'party', 'sample'] as const;
/** Business cases need the party service and social cases the sample service; every case needs these. */
const ESSENTIAL_SERVICES = ['CASE_SERVICE_URL', 'EXERCISE_SERVICE_URL', 'SURVEY_SERVICE_URL'];

export type SurveyServiceName = (typeof SERVICES)[number];
export type Route = 'DIRECT' | 'AMQP';

export interface ServiceAddress {
  url: string;
  username?: string;
  password?: string;
}

export interface SurveyServicesSettings {
  addresses: Partial<Record<SurveyServiceName, ServiceAddress>>;
  timeoutMs: number;
  concurrency: number;
}

export interface PlansSettings {
  /** How each handler gets its work: from Docket's own printing and messages, or as XML on its queue. */
  routes: { PRINTER: Route; NOTIFY: Route; FIELD: Route };
  /** Absent when only self-contained cases are in use. */
  surveyServices?: SurveyServicesSettings;
  consumesCaseNotifications: boolean;
  consumesFeedback: boolean;
  maxAttempts: number;
  caseRetentionDays: number;
  reportSchedule: string;
  reportsKept: number;
}

export function readPlansSettings(env: Environment): PlansSettings {
  const routes = {
    PRINTER: readRoute(env, 'ACTION_PRINTER_ROUTE'),
    NOTIFY: readRoute(env, 'ACTION_NOTIFY_ROUTE'),
    FIELD: 'AMQP',
  } as const;
  const surveyServices = readSurveyServices(env);
  // Another action service may own these two queues, so having a broker is not reason enough to take from them.
  const hasRealCases = surveyServices !== undefined && !env.flag('SURVEY_SERVICES_ARE_STAND_INS');
  const consumesCaseNotifications = readQueueFlag(env, 'CONSUME_CASE_NOTIFICATIONS', hasRealCases);
  const sendsByAmqp = routes.PRINTER === 'AMQP' || routes.NOTIFY === 'AMQP';
  if (consumesCaseNotifications && !surveyServices) env.refuse('CONSUME_CASE_NOTIFICATIONS needs CASE_SERVICE_URL');
  return {
    routes,
    surveyServices,
    consumesCaseNotifications,
    consumesFeedback: readQueueFlag(env, 'CONSUME_ACTION_FEEDBACK', consumesCaseNotifications || sendsByAmqp),
    maxAttempts: env.count('ACTION_MAX_ATTEMPTS', 12, 100),
    caseRetentionDays: env.days('CASE_RETENTION_DAYS'),
    reportSchedule: env.cron('MANAGEMENT_REPORT_SCHEDULE', env.mode === 'local' ? '* * * * *' : '0 * * * *'),
    reportsKept: env.count('MANAGEMENT_REPORTS_KEPT', 168, 10_000),
  };
}

function readRoute(env: Environment, name: string): Route {
  const choice = z.enum(['DIRECT', 'AMQP'], 'must be direct or amqp');
  const route = env.read(name, z.string().toUpperCase().pipe(choice).default('DIRECT'));
  if (route === 'AMQP' && !env.text('AMQP_URL')) env.refuse(`AMQP_URL is required when ${name} is amqp`);
  return route;
}

function readQueueFlag(env: Environment, name: string, wanted: boolean): boolean {
  const hasBroker = env.text('AMQP_URL') !== undefined;
  const consumes = env.flag(name, wanted && hasBroker);
  if (consumes && !hasBroker) env.refuse(`AMQP_URL is required when ${name} is true`);
  return consumes;
}

function readSurveyServices(env: Environment): SurveyServicesSettings | undefined {
  const addresses: SurveyServicesSettings['addresses'] = {};
  for (const service of SERVICES) {
    const prefix = `${service.toUpperCase()}_SERVICE`;
    const hasLogin = env.together(`${prefix}_USERNAME`, `${prefix}_PASSWORD`);
    if (!hasLogin && !env.text(`${prefix}_URL`)) continue;
    env.together(`${prefix}_URL`, ...ESSENTIAL_SERVICES);
    addresses[service] = {
      url: env.read(`${prefix}_URL`, httpUrl),
      username: env.text(`${prefix}_USERNAME`),
      password: env.text(`${prefix}_PASSWORD`),
    };
  }
  const timeoutMs = env.count('SURVEY_SERVICES_TIMEOUT_MS', 10_000, 120_000);
  const concurrency = env.count('SURVEY_SERVICES_CONCURRENCY', 128, 1000);
  return addresses.case && { addresses, timeoutMs, concurrency };
}
