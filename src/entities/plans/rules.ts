import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const RULE_STATUSES = ['SCHEDULED', 'FIRING', 'FIRED', 'MISSED', 'SKIPPED', 'FAILED'] as const;
export type RuleStatus = (typeof RULE_STATUSES)[number];

export const FILTER_TYPES = ['TEXT', 'NUMBER', 'DECIMAL', 'DATE', 'DATE_DAY_FIRST', 'DATE_MONTH_FIRST'] as const;
export type FilterType = (typeof FILTER_TYPES)[number];

export const FILTER_OPERATORS = [
  'IS',
  'IS_NOT',
  'STARTS_WITH',
  'LESS_THAN',
  'AT_MOST',
  'GREATER_THAN',
  'AT_LEAST',
  'PRESENT',
  'ABSENT',
] as const;

/** One condition on a case. A rule contacts the cases that meet all of its filters. */
export interface CaseFilter {
  field: string;
  operator: (typeof FILTER_OPERATORS)[number];
  type: FilterType;
  values: string[];
}

export const ActionRuleEntity = defineEntity({
  name: 'ActionRule',
  tableName: 'action_rules',
  properties: {
    id: p.uuid().primary(),
    planId: p.uuid(),
    actionType: p.text(),
    name: p.text(),
    description: p.text(),
    triggerAt: p.datetime(),
    priority: p.integer(),
    filters: p.json<CaseFilter[]>(),
    status: p.text().$type<RuleStatus>(),
    firedAt: p.datetime().nullable(),
    openUntil: p.datetime().nullable(),
    casesDone: p.integer(),
    casesTotal: p.integer(),
    error: p.text().nullable(),
  },
});
export type ActionRule = InferEntity<typeof ActionRuleEntity>;
