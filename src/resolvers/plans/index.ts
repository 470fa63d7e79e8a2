import { ActionTypeResolver } from './action-types.js';
import { ActionFieldResolver, ActionResolver } from './actions.js';
import { CaseFieldResolver } from './case-fields.js';
import { CaseResolver } from './cases.js';
import { ManagementReportResolver } from './management-reports.js';
import { ActionPlanJobResolver, ActionPlanResolver } from './plans.js';
import { ActionRuleResolver } from './rules.js';

export const plansResolvers = [
  ActionPlanResolver,
  ActionPlanJobResolver,
  ActionRuleResolver,
  ActionTypeResolver,
  CaseResolver,
  CaseFieldResolver,
  ActionResolver,
  ActionFieldResolver,
  ManagementReportResolver,
];
