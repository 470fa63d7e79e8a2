import { z } from 'zod';
import { FILTER_OPERATORS, FILTER_TYPES, type CaseFilter } from '../../../entities/plans/rules.js';
import { priority, requiredText, text } from '../input.js';
import { filterProblem } from './filters.js';

const filter = z
  .object({
    field: text(100),
    operator: z.enum(FILTER_OPERATORS),
    type: z.enum(FILTER_TYPES),
    values: z.array(text(1000)),
  })
  .superRefine((given, context) => {
    const message = filterProblem(given);
    if (message) context.addIssue(message);
  });
export const filterList: z.ZodType<CaseFilter[]> = z
  .array(filter, 'Give a list of filters')
  .max(20, 'Give at most 20 filters');

export const ruleChanges = z
  .object({
    name: requiredText(100),
    description: text(250),
    actionType: requiredText(100),
    triggerAt: z.date('Enter a time'),
    priority,
    filters: filterList,
  })
  .partial();
export const newRule = ruleChanges.required({ name: true, actionType: true, triggerAt: true });

export interface RuleInput {
  name?: string | null;
  triggerAt?: Date | null;
  actionType?: string | null;
  filters?: CaseFilter[] | null;
}
