import { z } from 'zod';
import { httpUrl, type Environment } from './environment.js';

export const DIVISIONS = ['england-and-wales', 'scotland', 'northern-ireland'] as const;
export type Division = (typeof DIVISIONS)[number];

export interface RetentionSettings {
  schedule: string;
  /** For a rule that names no days. */
  defaultDays?: number;
  /** How long the record of a run is kept. */
  runDays: number;
  holidays: { url: string; division: Division; schedule: string };
}

export function readRetentionSettings(env: Environment): RetentionSettings {
  return {
    schedule: env.cron('DELETE_EXPIRED_SCHEDULE', '0 0 * * *'),
    defaultDays: env.text('MAX_DATA_AGE') ? env.days('MAX_DATA_AGE') : undefined,
    runDays: env.days('RETENTION_RUN_HISTORY_DAYS'),
    holidays: {
      url: env.read('BANK_HOLIDAYS_URL', httpUrl.default('https://www.gov.uk/bank-holidays.json')),
      division: env.read('BANK_HOLIDAYS_DIVISION', z.enum(DIVISIONS).default('england-and-wales')),
      schedule: env.cron('UPDATE_BANK_HOLIDAYS_SCHEDULE', '0 0 1 * *'),
    },
  };
}
