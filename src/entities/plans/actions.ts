import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const HANDLERS = ['PRINTER', 'NOTIFY', 'FIELD'] as const;
export type Handler = (typeof HANDLERS)[number];

/** Fills `((name))` in a Notify template from a case field or attribute. */
export interface Placeholder {
  name: string;
  field: string;
  /** Used when the case has no value. Without it, the e-mail is held. */
  fallback?: string | null;
}

export const ActionTypeEntity = defineEntity({
  name: 'ActionType',
  tableName: 'action_types',
  properties: {
    name: p.text().primary(),
    description: p.text(),
    handler: p.text().$type<Handler>(),
    canCancel: p.boolean(),
    responseRequired: p.boolean(),
    renewsAccessCode: p.boolean(),
    notifyTemplateId: p.uuid().nullable(),
    placeholders: p.json<Placeholder[]>(),
  },
});
export type ActionType = InferEntity<typeof ActionTypeEntity>;

export const ACTION_STATES = [
  'SUBMITTED',
  'PENDING',
  'ACTIVE',
  'COMPLETED',
  'DECLINED',
  'CANCEL_SUBMITTED',
  'CANCEL_PENDING',
  'CANCELLING',
  'CANCELLED',
  'ABORTED',
] as const;
export type ActionState = (typeof ACTION_STATES)[number];

export const ACTION_PROBLEMS = ['HELD', 'FAILED'] as const;
export type ActionProblem = (typeof ACTION_PROBLEMS)[number];

export const ActionEntity = defineEntity({
  name: 'Action',
  tableName: 'actions',
  properties: {
    id: p.uuid().primary(),
    caseId: p.uuid(),
    planId: p.uuid(),
    ruleId: p.uuid().nullable(),
    actionType: p.text(),
    createdBy: p.text(),
    priority: p.integer(),
    state: p.text().$type<ActionState>(),
    situation: p.text().nullable(),
    route: p.text().$type<'DIRECT' | 'AMQP'>().nullable(),
    problem: p.text().$type<ActionProblem>().nullable(),
    problemMessage: p.text().nullable(),
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
    distributedAt: p.datetime().nullable(),
    dueAt: p.datetime().nullable(),
  },
});
export type Action = InferEntity<typeof ActionEntity>;
