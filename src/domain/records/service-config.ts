import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { daysSchema, filterSchema, periodSchema, type RetentionRule } from '../retention/rule.js';

export interface TableConfig {
  name: string;
  /** `*` stands for every column. */
  selectable: string[];
  lookups: string[];
}

export interface ServiceConfig {
  file: string;
  tables: TableConfig[];
  rules: RetentionRule[];
}

/** Everything wrong with a service's configuration, each line naming the file, the table and the key. */
export class ServiceConfigError extends Error {
  constructor(file: string, problems: string[]) {
    super(problems.map((problem) => `${file}: ${problem}`).join('\n'));
  }
}

const name = z.string('must be a name').min(1, 'must be a name');
const columns = z.array(name, 'must be a list of column names');

const ruleKeys = {
  tableName: name,
  dataRetentionInDays: daysSchema.optional(),
  dataRetentionPeriodType: periodSchema.optional(),
  dataRetentionDateType: name.optional(),
  dataRetentionFilter: filterSchema.optional(),
};
const jobSchema = z.looseObject(ruleKeys);
const tableSchema = z.looseObject({
  ...ruleKeys,
  modelName: z.literal('postgres-model', 'must be postgres-model').optional(),
  selectableProps: columns.min(1, 'must name a column, or "*"'),
  additionalGetResources: columns.default([]),
  customCronJobs: z.array(jobSchema, 'must be a list of rules').default([]),
});

type RuleEntry = z.infer<typeof jobSchema>;

/** Reads `db_tables_config.json`. `defaultDays` completes a rule that names no days. */
export async function readServiceConfig(folder: string, defaultDays?: number): Promise<ServiceConfig> {
  const file = join(folder, 'db_tables_config.json');
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw new ServiceConfigError(file, [(error as Error).message]);
  }
  return parseServiceConfig(file, json, defaultDays);
}

export function parseServiceConfig(file: string, json: unknown, defaultDays?: number): ServiceConfig {
  if (!Array.isArray(json)) throw new ServiceConfigError(file, ['must hold a list, with one object for each table']);
  const config: ServiceConfig = { file, tables: [], rules: [] };
  const problems: string[] = [];

  for (const [index, entry] of json.entries()) {
    const label = z.object({ tableName: name }).safeParse(entry).data?.tableName ?? `number ${index + 1}`;
    const report = (key: string, problem: string): void => void problems.push(`table ${label}, ${key}: ${problem}`);
    const { data: table, error } = tableSchema.safeParse(entry);
    if (!table) {
      for (const issue of error.issues) report(issue.path.join('.') || 'entry', issue.message);
      continue;
    }

    if (config.tables.some((other) => other.name === table.tableName)) report('tableName', 'appears twice');
    config.tables.push({
      name: table.tableName,
      selectable: table.selectableProps,
      lookups: table.additionalGetResources,
    });

    for (const [position, rule] of [table, ...table.customCronJobs].entries()) {
      const isJob = position > 0;
      const prefix = isJob ? `customCronJobs.${position - 1}.` : '';
      for (const key of misspeltKeys(rule, isJob)) report(prefix + key, 'is not a known key');
      if (!isJob && !namesRetention(rule)) continue;
      const days = rule.dataRetentionInDays ?? defaultDays;
      if (days !== undefined) config.rules.push(toRule(rule, days));
      else if (isJob) report(`${prefix}dataRetentionInDays`, 'is required, unless MAX_DATA_AGE is set');
    }
  }

  if (problems.length > 0) throw new ServiceConfigError(file, problems);
  return config;
}

/** Other keys are let be, but one that was meant for retention would silently change what is deleted. */
function misspeltKeys(entry: RuleEntry, isJob: boolean): string[] {
  const known = (isJob ? jobSchema : tableSchema).shape;
  return Object.keys(entry).filter((key) => !Object.hasOwn(known, key) && /^data_?ret|retention|cron/i.test(key));
}

function namesRetention(entry: RuleEntry): boolean {
  return Object.keys(entry).some((key) => key.startsWith('dataRetention'));
}

function toRule(entry: RuleEntry, days: number): RetentionRule {
  return {
    table: entry.tableName,
    filter: entry.dataRetentionFilter ?? 'all',
    anchor: entry.dataRetentionDateType ?? 'created_at',
    days,
    period: entry.dataRetentionPeriodType ?? 'calendar',
  };
}
