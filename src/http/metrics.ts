import { collectDefaultMetrics, Gauge, Registry, type Metric } from 'prom-client';
import type { Docket } from '../domain/docket.js';
import { RequestTimes } from './request-times.js';

const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics, eventLoopMonitoringPrecision: 100 });

export const requestTimes = new RequestTimes();
processMetrics.registerMetric(requestTimes as unknown as Metric);

export const openSockets = new Gauge({
  name: 'docket_open_sockets',
  help: 'WebSockets that are connected to this process',
  registers: [processMetrics],
});

const secondsOf = (time?: Date | null): number => (time?.getTime() ?? 0) / 1000;

/** This process's own figures, and the installation's as Postgres has them now. */
export async function readMetrics({ operations }: Docket): Promise<Registry> {
  const [backlogs, concerns, schedules] = await Promise.all([
    operations.backlogs(),
    operations.concerns(),
    operations.schedules.list(),
  ]);
  const registry = Registry.merge([processMetrics]);
  function gauge<Row extends Record<Label, string>, Label extends string>(
    name: string,
    help: string,
    rows: Row[],
    label: Label,
    valueOf: (row: Row) => number,
  ): void {
    const metric = new Gauge<string>({ name: `docket_${name}`, help, labelNames: [label], registers: [registry] });
    for (const row of rows) metric.inc({ [label]: row[label] }, valueOf(row));
  }
  gauge('backlog_items', 'Items waiting', backlogs, 'name', ({ count }) => count);
  gauge('backlog_oldest_age_seconds', 'How long the oldest item has waited', backlogs, 'name', ({ oldestAt }) =>
    oldestAt ? Date.now() / 1000 - secondsOf(oldestAt) : 0,
  );
  gauge('concerns', 'Items that need a person', concerns, 'kind', ({ count }) => count);
  gauge(
    'schedule_last_success_timestamp_seconds',
    'When the job last succeeded; 0 if never',
    schedules,
    'name',
    (schedule) => secondsOf(schedule.lastSucceededAt),
  );
  return registry;
}
