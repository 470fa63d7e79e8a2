import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export enum RetentionRunStatus {
  QUEUED = 'QUEUED',
  RUNNING = 'RUNNING',
  SUCCEEDED = 'SUCCEEDED',
  FAILED = 'FAILED',
}

export enum RetentionRunTrigger {
  SCHEDULE = 'SCHEDULE',
  REQUEST = 'REQUEST',
  REST = 'REST',
}

export interface RetentionRule {
  table: string;
  filter: 'all' | 'submitted' | 'unsubmitted';
  /** The date or timestamp column that the days are counted from. */
  anchor: string;
  days: number;
  period: 'calendar' | 'business';
}

export interface RuleOutcome {
  rule: RetentionRule;
  rowsDeleted: number;
  rowsBlocked: number;
  rowsHeld: number;
  error: string | null;
}

export const RetentionRunEntity = defineEntity({
  name: 'RetentionRun',
  tableName: 'retention_runs',
  properties: {
    id: p.uuid().primary(),
    position: p.bigint('number'),
    status: p.text().$type<RetentionRunStatus>(),
    trigger: p.text().$type<RetentionRunTrigger>(),
    /** Set when the run applies this rule in place of the configured ones. */
    onlyRule: p.json<RetentionRule>().nullable(),
    rowsDeleted: p.bigint('number'),
    outcomes: p.json<RuleOutcome[]>(),
    createdAt: p.datetime(),
    startedAt: p.datetime().nullable(),
    finishedAt: p.datetime().nullable(),
  },
});
export type RetentionRunRow = InferEntity<typeof RetentionRunEntity>;
