import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const CASE_STATUSES = ['OPEN', 'COMPLETED', 'CLOSED'] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];

/** Why a case can end, and the status that each reason gives it. */
export const END_REASONS = {
  MARKED_COMPLETE: 'COMPLETED',
  REPORT_FILED: 'COMPLETED',
  RECORD_SUBMITTED: 'COMPLETED',
  COMPLETED_UPSTREAM: 'COMPLETED',
  MARKED_CLOSED: 'CLOSED',
  CLOSED_UPSTREAM: 'CLOSED',
  PLAN_CLOSED: 'CLOSED',
  EXERCISE_ENDED: 'CLOSED',
  ERASED: 'CLOSED',
} as const;
export type EndReason = keyof typeof END_REASONS;

export const CaseEntity = defineEntity({
  name: 'Case',
  tableName: 'cases',
  properties: {
    id: p.uuid().primary(),
    planId: p.uuid(),
    reference: p.text().nullable(),
    status: p.text().$type<CaseStatus>(),
    details: p.json<Record<string, string | null>>(),
    attributes: p.json<Record<string, string | null>>(),
    exerciseId: p.uuid().nullable(),
    caseRef: p.text().nullable(),
    partyId: p.uuid().nullable(),
    sampleUnitId: p.uuid().nullable(),
    sampleUnitType: p.text().nullable(),
    arrivedAt: p.datetime(),
    endedAt: p.datetime().nullable(),
    endReason: p.text().$type<EndReason>().nullable(),
    purgedAt: p.datetime().nullable(),
  },
});
export type Case = InferEntity<typeof CaseEntity>;
