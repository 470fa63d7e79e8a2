import { longDate, type Day } from '../days.js';
import {
  LATER_REGIMES,
  REGIME_STARTS,
  type FieldDescription,
  type FieldKind,
  type Regime,
  type SectionDescription,
  type ValueOf,
} from './field.js';
import { FORM } from './form.js';

type SectionFields = (typeof FORM)[number]['fields'];
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type KindOf<Name extends string> = Extract<SectionFields, Record<Name, { kind: FieldKind }>>[Name]['kind'];

export type FieldName = KeysOf<SectionFields>;
export type Value = string | number | boolean;

/** A question that was not asked or not answered is absent or null. */
export type Answers = { [Name in FieldName]?: ValueOf<KindOf<Name>> | null };

/** For code that treats every field alike. */
export type AnyAnswers = Partial<Record<FieldName, Value | null>>;

export type Field = FieldDescription & { name: FieldName; when?: FieldName; regime: Regime };

export interface Section {
  key: string;
  title: string;
  fields: Field[];
}

/** V8 reads one shape far sooner than a mix. Every field has every property, so tell them apart by `kind`. */
const ONE_SHAPE: object = Object.fromEntries(
  ['kind', 'label', 'question', 'hint', 'column', 'optional', 'unit', 'max', 'maxLength', 'words', 'details'].map(
    (property) => [property, undefined],
  ),
);

export const SECTIONS: readonly Section[] = FORM.map(
  ({ key, title, fields, when, regime = 1 }: SectionDescription) => ({
    key,
    title,
    fields: Object.entries(fields).map(([name, field]) => ({ name, when, regime, ...ONE_SHAPE, ...field }) as Field),
  }),
);

export const FIELDS: readonly Field[] = SECTIONS.flatMap((section) => section.fields);

export function regimeOf(financialYearStart: Day | null | undefined): Regime {
  return LATER_REGIMES.findLast((regime) => REGIME_STARTS[regime] <= (financialYearStart ?? '')) ?? 1;
}

/** `earlier` must hold only answers to questions that were themselves asked. */
export function isAsked(field: Field, earlier: AnyAnswers, regime: Regime): boolean {
  return field.regime <= regime && (field.when === undefined || Boolean(earlier[field.when]));
}

export interface AnsweredSection {
  key: string;
  title: string;
  answers: { name: FieldName; label: string; text: string }[];
}

/** A report's answers in words, for any page that shows them. */
export function describeAnswers(answers: AnyAnswers, regime: Regime): AnsweredSection[] {
  const isShown = (field: Field): boolean =>
    field.kind === 'conditional' && isAsked(field, answers, regime)
      ? true
      : field.kind !== 'declaration' && answers[field.name] != null;
  return SECTIONS.map(({ key, title, fields }) => ({
    key,
    title,
    answers: fields
      .filter(isShown)
      .map((field) => ({ name: field.name, label: field.label, text: inWords(field, answers[field.name] ?? null) })),
  })).filter((section) => section.answers.length > 0);
}

export function inWords(field: Field, value: Value | null): string {
  if (field.kind === 'conditional') return value === null ? 'No' : `Yes\n${value}`;
  if (value === null) return 'Not given';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (field.kind === 'date') return longDate(String(value));
  if (field.kind !== 'number') return String(value);
  const number = value.toLocaleString('en-GB');
  return { days: `${number} ${value === 1 ? 'day' : 'days'}`, percent: `${number}%`, pounds: `£${number}` }[field.unit];
}
