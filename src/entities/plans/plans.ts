import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const PLAN_STATUSES = ['ACTIVE', 'PAUSED', 'CLOSING', 'CLOSED'] as const;
export type PlanStatus = (typeof PLAN_STATUSES)[number];

export const ActionPlanEntity = defineEntity({
  name: 'ActionPlan',
  tableName: 'action_plans',
  properties: {
    id: p.uuid().primary(),
    number: p.integer(),
    name: p.text(),
    description: p.text(),
    createdBy: p.text(),
    selectors: p.json<Record<string, string>>(),
    status: p.text().$type<PlanStatus>(),
    surveyRef: p.text().nullable(),
    surveyName: p.text().nullable(),
    exerciseRef: p.text().nullable(),
    returnBy: p.date().nullable(),
    periodStart: p.date().nullable(),
    periodEnd: p.date().nullable(),
    completesOnRecordSubmit: p.boolean(),
    createdAt: p.datetime(),
    lastRunAt: p.datetime().nullable(),
  },
});
export type ActionPlan = InferEntity<typeof ActionPlanEntity>;

export const PLAN_JOB_STATES = ['SUBMITTED', 'COMPLETED', 'FAILED'] as const;

export const PlanJobEntity = defineEntity({
  name: 'PlanJob',
  tableName: 'plan_jobs',
  properties: {
    id: p.uuid().primary(),
    planId: p.uuid(),
    ruleId: p.uuid(),
    createdBy: p.text(),
    state: p.text().$type<(typeof PLAN_JOB_STATES)[number]>(),
    actionsCreated: p.integer(),
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
  },
});
export type PlanJob = InferEntity<typeof PlanJobEntity>;

export const ManagementReportEntity = defineEntity({
  name: 'ManagementReport',
  tableName: 'management_reports',
  properties: {
    id: p.bigint('number').primary(),
    createdAt: p.datetime(),
    rowCount: p.integer(),
  },
});
export type ManagementReport = InferEntity<typeof ManagementReportEntity>;
