import { submissionCondition, type Parameters } from '../records/record-sql.js';
import { quote } from '../records/table.js';
import type { RetentionRule } from './rule.js';

/** A condition on row `t`: the rule covers it, and its anchor is before the cutoff. A null anchor never is. */
export function anchoredBefore(rule: RetentionRule, cutoff: string, parameters: Parameters): string {
  return `(${submissionCondition(rule.filter)} and t.${quote(rule.anchor)} < ${parameters.add(cutoff)})`;
}
