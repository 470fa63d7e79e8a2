import 'reflect-metadata';
import { registerEnumType } from 'type-graphql';
import { ACTION_EVENTS } from '../../domain/plans/actions/state-machine.js';
import { TIMELINE_KINDS } from '../../domain/plans/cases/timeline-entry.js';
import { FEEDBACK_OUTCOMES } from '../../domain/printing/feedback.js';
import { ACTION_PROBLEMS, ACTION_STATES, HANDLERS } from '../../entities/plans/actions.js';
import { CASE_STATUSES, END_REASONS } from '../../entities/plans/cases.js';
import { PLAN_JOB_STATES, PLAN_STATUSES } from '../../entities/plans/plans.js';
import { FILTER_OPERATORS, FILTER_TYPES, RULE_STATUSES } from '../../entities/plans/rules.js';

function enumOf<Value extends string>(
  name: string,
  values: readonly Value[],
  descriptions: Partial<Record<Value, string>> = {},
): object {
  const members = Object.fromEntries(values.map((value) => [value, value]));
  const valuesConfig = Object.fromEntries(values.map((value) => [value, { description: descriptions[value] }]));
  registerEnumType(members, { name, valuesConfig });
  return members;
}

export const PlanStatusEnum = enumOf('ActionPlanStatus', PLAN_STATUSES, {
  PAUSED: 'No rule fires and no action is distributed.',
  CLOSING: 'Closed, and its cases are being closed.',
});
export const PlanJobStateEnum = enumOf('ActionPlanJobState', PLAN_JOB_STATES, { SUBMITTED: 'Still running.' });
export const ResponseIntervalEnum = enumOf('ResponseInterval', ['HOUR', 'DAY']);

export const RuleStatusEnum = enumOf('ActionRuleStatus', RULE_STATUSES, {
  FIRED: 'It has been through the plan. Until openUntil, it still reaches new cases.',
  MISSED: 'Its time passed over 24 hours before it could fire. A person must fire or skip it.',
  FAILED: 'It could not fire: see error. A person must fire or skip it.',
});
export const FilterTypeEnum = enumOf('CaseFilterType', FILTER_TYPES, {
  TEXT: 'Letter case and a final full stop are ignored.',
  NUMBER: "A case's value may be written as 1200, 1,200, £1,200.50 or 45%, but not as 1.200, which reads two ways.",
  DECIMAL: 'As NUMBER, and 1.200 is 1.2.',
  DATE: "A case's value may be written as 2027-03-05, 5 Mar 2027 or 25/3/27, but not as 5/3/27, which reads two ways.",
  DATE_DAY_FIRST: 'As DATE, and 5/3/27 is 5 March.',
  DATE_MONTH_FIRST: 'As DATE, and 5/3/27 is 3 May.',
});
export const FilterOperatorEnum = enumOf('CaseFilterOperator', FILTER_OPERATORS, {
  IS: 'Any of the values.',
  IS_NOT: 'None of the values. A case with no value matches.',
  STARTS_WITH: 'Any of the values.',
});

export const CaseStatusEnum = enumOf('CaseStatus', CASE_STATUSES, {
  COMPLETED: 'It answered.',
  CLOSED: 'It ended without answering.',
});
export const EndReasonEnum = enumOf('CaseEndReason', Object.keys(END_REASONS));
export const TimelineKindEnum = enumOf('TimelineKind', TIMELINE_KINDS);

export const HandlerEnum = enumOf('ActionHandler', HANDLERS);
export const ActionStateEnum = enumOf('ActionState', ACTION_STATES, {
  SUBMITTED: 'Waiting to be distributed.',
  PENDING: "Distributed, and waiting for its handler's response.",
  COMPLETED: 'Its handler has it. Its letter or messages say how far it has got.',
  ABORTED: 'Cancelled before it was distributed.',
});
export const ActionProblemEnum = enumOf('ActionProblem', ACTION_PROBLEMS, {
  HELD: 'Something must be put right before it can go.',
  FAILED: 'Its attempts ran out, or no attempt could work.',
});
export const ActionEventEnum = enumOf('ActionEvent', ACTION_EVENTS, {
  REQUEST_WITHDRAWN: 'Docket took back its own letter or e-mails before any was sent.',
});
export const OutcomeEnum = enumOf('ActionOutcome', FEEDBACK_OUTCOMES);
