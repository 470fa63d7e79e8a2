import type { ReactNode } from 'react';
import { Input, Select, Suggestions, TextArea } from '../../components/fields';
import type { Values } from '../../components/form';
import { readRows, Repeater } from '../../components/repeater';
import type { CaseFilterInput, CaseFilterOperator, CaseFilterType } from '../../generated/graphql';

const OPERATORS: Record<CaseFilterOperator, string> = {
  IS: 'is',
  IS_NOT: 'is not',
  STARTS_WITH: 'starts with',
  AT_LEAST: 'is at least',
  AT_MOST: 'is at most',
  GREATER_THAN: 'is more than',
  LESS_THAN: 'is less than',
  PRESENT: 'has a value',
  ABSENT: 'has no value',
};

const TYPES: Record<CaseFilterType, string> = {
  TEXT: 'Text',
  NUMBER: 'A number',
  DECIMAL: 'A decimal, so 1.200 is 1.2',
  DATE: 'A date',
  DATE_DAY_FIRST: 'A date, day first',
  DATE_MONTH_FIRST: 'A date, month first',
};

export const describeFilter = ({ field, operator, values }: CaseFilterInput): string =>
  `${field} ${OPERATORS[operator ?? 'IS']} ${[values ?? []].flat().join(' or ')}`.trim();

export const readFilters = (values: Values): CaseFilterInput[] =>
  readRows(values, 'filters', (row) => ({
    field: values.text(`${row}field`),
    operator: values.text(`${row}operator`) as CaseFilterOperator,
    type: values.text(`${row}type`) as CaseFilterType,
    values: values
      .text(`${row}values`)
      .split(/\s*\n\s*/)
      .filter(Boolean),
  }));

export function FilterFields({ initial, fields }: { initial: CaseFilterInput[]; fields: string[] }): ReactNode {
  return (
    <>
      <Suggestions id="filter-fields" of={fields} />
      <Repeater
        name="filters"
        legend="Who gets it"
        noun="filter"
        hint="Every open case, unless filters narrow it. A case must meet them all. Put each value on its own line."
        initial={initial}
      >
        {(row, filter) => (
          <>
            <Input name={`${row}field`} label="Field" list="filter-fields" initial={filter?.field} />
            <Select
              name={`${row}operator`}
              label="Test"
              options={Object.entries(OPERATORS)}
              initial={filter?.operator}
            />
            <TextArea
              name={`${row}values`}
              label="Values"
              rows={1}
              initial={[filter?.values ?? []].flat().join('\n')}
            />
            <Select name={`${row}type`} label="Read as" options={Object.entries(TYPES)} initial={filter?.type} />
          </>
        )}
      </Repeater>
    </>
  );
}
