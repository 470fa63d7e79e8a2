import { z } from 'zod';
import type { RetentionRunRow } from '../../entities/retention.js';
import { Denied, ProblemCode, Refusal } from '../../support/errors.js';
import { demand, type Actor } from '../access/actor.js';
import type { Area, Backlog, Concern, Core, OutsideService, Throughput } from '../area.js';
import type { Records } from '../records/index.js';
import { mayUse, type Service } from '../records/service.js';
import { holdsTime, SUBMITTED_AT, type Table } from '../records/table.js';
import { BankHolidays } from './bank-holidays.js';
import { Forecast } from './forecast.js';
import { daysSchema, filterSchema, periodSchema, type RetentionRule } from './rule.js';
import { RetentionRunner } from './runner.js';
import { RetentionRuns } from './runs.js';

const HOLIDAY_WARNING_DAYS = 180;

export type RuleRequest = Record<'filter' | 'anchor' | 'days' | 'period', string>;

/** A run covers every table, and its record names them. */
export function demandAllTables(actor: Actor): void {
  if (actor.tables) throw new Denied('FORBIDDEN', 'Retention runs cover every table, and this key is limited to some');
}

/** Deletes saved records when their time is up. */
export class Retention implements Area {
  readonly runs: RetentionRuns;
  readonly runner: RetentionRunner;
  readonly holidays: BankHolidays;
  readonly forecast: Forecast;
  private readonly service: Service;

  constructor(
    private readonly core: Core,
    { records }: { records: Records },
  ) {
    this.service = records.service;
    const { clock } = this.service.resources;
    this.runs = new RetentionRuns(core);
    this.holidays = new BankHolidays(core, clock);
    this.runner = new RetentionRunner(core, this.service, this.runs, this.holidays);
    this.forecast = new Forecast(core.db, records, clock);
  }

  get hasRules(): boolean {
    return this.service.config.rules.length > 0;
  }

  get countsBusinessDays(): boolean {
    return this.service.config.rules.some(({ period }) => period === 'business');
  }

  start(): Promise<void> {
    return this.holidays.start();
  }

  rules(actor: Actor): RetentionRule[] {
    return this.service.config.rules.filter(({ table }) => mayUse(actor, table));
  }

  /** Queues a run of every rule. */
  async requestRun(actor: Actor): Promise<RetentionRunRow | null> {
    demandAllTables(actor);
    if (!this.hasRules) throw Refusal.because('NOT_CONFIGURED', 'The service has no retention rules');
    return this.runs.find(await this.runs.queue('REQUEST'));
  }

  /** Applies a rule of the caller's own to a table that has retention, and waits for the result. */
  async clear(actor: Actor, tableName: string, request: RuleRequest): Promise<RetentionRunRow> {
    demand(actor, 'RECORDS_WRITE', 'RETENTION_RUN');
    const rule = toRule(this.service.table(actor, tableName), request);
    const halt = await this.runs.halt(this.core.db);
    if (halt) throw Refusal.because('UNAVAILABLE', halt);
    const id = await this.runs.queue('REST', rule);
    await this.runner.finishRuns();
    const run = await this.runs.find(id);
    if (run?.finishedAt) return run;
    throw Refusal.because('UNAVAILABLE', 'Deletion was halted part-way. This clear will finish when it resumes');
  }

  async concerns(): Promise<Concern[]> {
    const { zone, businessDays } = this.service.resources.clock;
    const runningOut = this.countsBusinessDays && businessDays.unknownFrom - zone.today() <= HOLIDAY_WARNING_DAYS;
    const holidays: Concern = {
      kind: 'BANK_HOLIDAYS_RUNNING_OUT',
      summary: `Bank holidays are known only to the end of ${businessDays.lastKnownYear}; business-day deletion is held after that`,
      count: 1,
      since: new Date(zone.startOf(businessDays.unknownFrom - HOLIDAY_WARNING_DAYS)),
    };
    return [...(await this.runs.concerns()), ...(runningOut ? [holidays] : [])];
  }

  async backlogs(): Promise<Backlog[]> {
    return this.hasRules ? [await this.runs.backlog()] : [];
  }

  async throughput(since: Date): Promise<Throughput[]> {
    return this.hasRules ? [await this.runs.throughput(since)] : [];
  }

  outsideServices(): OutsideService[] {
    const feed = { name: 'Bank holidays', check: () => this.holidays.fetch(), advice: 'Check BANK_HOLIDAYS_URL.' };
    return this.countsBusinessDays ? [feed] : [];
  }
}

function toRule({ name, rules, columns }: Table, request: RuleRequest): RetentionRule {
  if (rules.length === 0) throw Refusal.because('INVALID', `${name} has no retention rule, so it cannot be cleared`);
  const times = [...columns.values()].filter(holdsTime).map((column) => column.name);
  const { data, error } = z
    .object({
      filter: filterSchema.refine(
        (filter) => filter === 'all' || columns.has(SUBMITTED_AT),
        `needs a ${SUBMITTED_AT} column`,
      ),
      anchor: z.enum(times, 'must be one of the table’s date or timestamp columns'),
      days: daysSchema,
      period: periodSchema,
    })
    .safeParse(request);
  if (data) return { table: name, ...data };
  throw new Refusal(
    error.issues.map(({ path, message }) => ({ code: ProblemCode.INVALID, message: `${path.join()} ${message}` })),
  );
}
