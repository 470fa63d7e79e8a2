import type { CaseFilter, FilterType } from '../../../entities/plans/rules.js';
import { headerKey, readDate, SpellingError } from '../../../support/csv/index.js';
import { tidyCompanyNumber } from '../../reports/company-number.js';
import { DETAIL_FIELDS, sourceNamed, type Source } from '../cases/fields.js';

const COMPARISONS = { LESS_THAN: '<', AT_MOST: '<=', GREATER_THAN: '>', AT_LEAST: '>=' } as const;

const MAX_VALUES = 1000;

const COLUMNS = { reference: 'c.reference collate "default"', sampleUnitType: 'c.sample_unit_type' };
export const FILTER_FIELDS = ['reference', 'sampleUnitType', ...DETAIL_FIELDS] as const;

/** Full-width letters and digits read as plain ones. ASCII is spared Unicode's rules, which would be most of a scan's work. */
const isAscii = (text: string): string => `octet_length(${text}) = length(${text})`;
const plain = (text: string): string => `case when ${isAscii(text)} then ${text} else normalize(${text}, nfkc) end`;
const lowerCase = (text: string): string =>
  `case when ${isAscii(text)} then lower((${text}) collate "C") collate "default" else lower(normalize(${text}, nfkc)) end`;

/** How each type reads text in SQL, giving null for text that is not of it, and what its own values are cast to. */
const TYPES: Record<FilterType, { read: (text: string) => string; cast: 'text' | 'numeric' | 'date' }> = {
  TEXT: { read: lowerCase, cast: 'text' },
  NUMBER: { read: (text) => `docket.as_number(${plain(text)})`, cast: 'numeric' },
  DECIMAL: { read: (text) => `docket.as_decimal(${plain(text)})`, cast: 'numeric' },
  DATE: { read: (text) => `docket.as_day(${plain(text)}, null)`, cast: 'date' },
  DATE_DAY_FIRST: { read: (text) => `docket.as_day(${plain(text)}, true)`, cast: 'date' },
  DATE_MONTH_FIRST: { read: (text) => `docket.as_day(${plain(text)}, false)`, cast: 'date' },
};
const withoutFullStop = (text: string): string => `rtrim(${lowerCase(text)}, '.')`;
const NUMBER = /^-?\d{1,15}(\.\d{1,15})?$/;

export function sourceOf(filter: CaseFilter): Source<(typeof FILTER_FIELDS)[number]> {
  return sourceNamed(filter.field, FILTER_FIELDS);
}

export function filterProblem({ field, operator, type, values }: CaseFilter): string | undefined {
  if (!headerKey(field)) return 'Name the field or attribute to filter on';
  if (operator === 'PRESENT' || operator === 'ABSENT')
    return values.length > 0 ? `${operator} takes no values` : undefined;
  if (operator in COMPARISONS && type === 'TEXT') return `${operator} needs the type NUMBER or DATE`;
  if (operator in COMPARISONS && values.length !== 1) return `${operator} takes exactly one value`;
  if (operator === 'STARTS_WITH' && type !== 'TEXT') return 'STARTS_WITH needs the type TEXT';
  if (values.length === 0 || values.length > MAX_VALUES) return `${operator} takes 1 to ${MAX_VALUES} values`;
  return values.map((value) => valueProblem(value.trim(), type)).find(Boolean);
}

function valueProblem(value: string, type: FilterType): string | undefined {
  if (!value) return 'A value is empty. Use ABSENT to find cases without one';
  if (TYPES[type].cast === 'numeric' && !NUMBER.test(value)) return `"${value}" is not a number`;
  if (TYPES[type].cast === 'date' && !isIsoDate(value)) return `"${value}" is not a date written as YYYY-MM-DD`;
  return undefined;
}

function isIsoDate(value: string): boolean {
  try {
    return readDate(value) === value;
  } catch (error) {
    if (error instanceof SpellingError) return false;
    throw error;
  }
}

/** A condition on `docket.cases c`. What users wrote is appended to `parameters`, and never enters the SQL. */
export function filterSql(planId: string, filters: readonly CaseFilter[], parameters: unknown[]): string {
  return filters.map((filter) => `(${conditionSql(planId, filter, parameters)})`).join(' and ') || 'true';
}

/** The condition for a value that has a digit in it, unlike "n/a", and yet is not of the filter's type. */
export function unreadableSql(planId: string, filter: CaseFilter, parameters: unknown[]): string {
  const text = valueSql(planId, filter, parameters);
  return `${TYPES[filter.type].read(text)} is null and ${plain(text)} ~ '[0-9]'`;
}

function conditionSql(planId: string, filter: CaseFilter, parameters: unknown[]): string {
  const { operator, type } = filter;
  const text = valueSql(planId, filter, parameters);
  if (operator === 'PRESENT') return `${text} is not null`;
  if (operator === 'ABSENT') return `${text} is null`;

  const source = sourceOf(filter);
  const isCompany = 'field' in source && source.field === 'companyNumber' && operator !== 'STARTS_WITH';
  const values = filter.values.map(
    (value) => (isCompany && tidyCompanyNumber(value)) || value.normalize('NFKC').trim(),
  );
  const read = type === 'TEXT' && operator !== 'STARTS_WITH' ? withoutFullStop : TYPES[type].read;
  const actual = read(text);
  const given = `$${parameters.push(values)}::${TYPES[type].cast}[]`;
  const wanted = type === 'TEXT' ? `any(array(select ${read('value')} from unnest(${given}) value))` : `any(${given})`;
  if (operator === 'IS') return `${actual} = ${wanted}`;
  if (operator === 'IS_NOT') return `(${actual} = ${wanted}) is not true`;
  if (operator === 'STARTS_WITH') return `${actual} ^@ ${wanted}`;
  return `${actual} ${COMPARISONS[operator]} ${wanted}`;
}

function valueSql(planId: string, filter: CaseFilter, parameters: unknown[]): string {
  const bind = (value: unknown): string => `$${parameters.push(value)}`;
  const source = sourceOf(filter);
  if ('attribute' in source) {
    return `c.attributes ->> (select name from docket.plan_attributes
      where plan_id = ${bind(planId)} and key = ${bind(headerKey(source.attribute))})`;
  }
  const { field } = source;
  if (field === 'reference' || field === 'sampleUnitType') return COLUMNS[field];
  if (field !== 'surveyRef' && field !== 'exerciseRef') return `c.details ->> '${field}'`;
  const column = field === 'surveyRef' ? 'survey_ref' : 'exercise_ref';
  return `coalesce(c.details ->> '${field}', (select ${column} from docket.action_plans where id = ${bind(planId)}))`;
}
