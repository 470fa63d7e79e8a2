import { daysBetween, longDate, withFullYear, type Day } from '../days.js';
import {
  FIELDS,
  inWords,
  isAsked,
  regimeOf,
  type Answers,
  type AnyAnswers,
  type Field,
  type FieldName,
  type Value,
} from './answers.js';
import { CHARACTERS_PER_WORD, REGIME_STARTS, type Regime } from './field.js';

export interface AnswerProblem {
  field: FieldName;
  code: 'REQUIRED' | 'INVALID';
  message: string;
}

export interface Calendar {
  today: Day;
  /** When the duty to report began. */
  dutyStart: Day;
}

export interface Checked {
  /** Tidied, and without answers to questions that were not asked. */
  answers: Answers;
  regime: Regime;
  asked: Field[];
  /** At most one for each field, in the order asked. */
  problems: AnswerProblem[];
}

const LONGEST_PERIOD_DAYS = 731;

/** One that follows up on another's text must be answered outright, so that "no" is never published by oversight. */
const FOLLOW_UPS = FIELDS.filter(({ when }) =>
  FIELDS.some(({ name, kind }) => name === when && kind === 'conditional'),
);

/** Checks a whole report, finding every problem at once. */
export function checkAnswers(given: Answers, calendar: Calendar, knownRegime?: Regime): Checked {
  const regime = knownRegime ?? regimeOf(given.financialYearStart && withFullYear(given.financialYearStart));
  const kept: AnyAnswers = {};
  const asked: Field[] = [];
  const problems: AnswerProblem[] = [];
  for (const field of FIELDS) {
    if (!isAsked(field, kept, regime)) continue;
    asked.push(field);
    const value = tidy(field, given[field.name]);
    const problem = value == null || value === '' ? checkAbsence(field, value) : checkValue(field, value);
    if (problem) problems.push(problem);
    if (value != null && value !== '') kept[field.name] = value;
  }

  const answers = kept as Answers;
  const position = (problem: AnswerProblem): number => asked.findIndex(({ name }) => name === problem.field);
  for (const problem of checkTogether(answers, calendar, knownRegime === undefined)) {
    if (problems.some(({ field }) => field === problem.field)) continue;
    problems.push(problem);
    problems.sort((a, b) => position(a) - position(b));
  }
  return { answers, regime, asked, problems };
}

/** The problem with leaving a question unanswered. */
export function missing(field: Field): AnswerProblem {
  const problem = (message: string): AnswerProblem => ({ field: field.name, code: 'REQUIRED', message });
  if (field.kind === 'declaration') return problem('Confirm that the report is approved and accurate');
  if (field.kind === 'yesNo' || field.kind === 'conditional') return problem(`Select yes or no for ‘${field.label}’`);
  return problem(enter(field.label));
}

function enter(label: string): string {
  return `Enter the ${label.charAt(0).toLowerCase()}${label.slice(1)}`;
}

function tidy(field: Field, value: Value | null | undefined): Value | null | undefined {
  if (typeof value !== 'string') return value;
  if (field.kind === 'date') return withFullYear(value);
  // Browsers send a line break as two characters, but count it as one.
  return value.replaceAll('\r\n', '\n').replaceAll('\0', '').toWellFormed().trim();
}

function checkAbsence(field: Field, value: '' | null | undefined): AnswerProblem | undefined {
  if (field.kind !== 'conditional') return field.optional ? undefined : missing(field);
  if (value === '') return { field: field.name, code: 'REQUIRED', message: enter(field.details) };
  return value === undefined && FOLLOW_UPS.includes(field) ? missing(field) : undefined;
}

function checkValue(field: Field, value: Value): AnswerProblem | undefined {
  switch (field.kind) {
    case 'declaration':
      return value === true ? undefined : missing(field);
    case 'number':
      if (Number.isInteger(value) && Number(value) >= 0 && Number(value) <= field.max) return undefined;
      return invalid(field.name, `${field.label} must be a whole number from 0 to ${inWords(field, field.max)}`);
    case 'name':
      return checkLength(field.name, field.label, String(value), field.maxLength);
    case 'text':
      return checkWords(field.name, field.label, String(value), field.words);
    case 'conditional':
      return checkWords(field.name, field.details, String(value), field.words);
    default:
      return undefined;
  }
}

function checkWords(name: FieldName, label: string, text: string, words: number): AnswerProblem | undefined {
  // Each word but the last takes at least two characters, so most text needs no counting.
  const tooMany = text.length > 2 * words && text.split(/\s+/, words + 1).length > words;
  if (tooMany) return invalid(name, `${label} must be ${words.toLocaleString('en-GB')} words or fewer`);
  return checkLength(name, label, text, words * CHARACTERS_PER_WORD);
}

function checkLength(name: FieldName, label: string, text: string, max: number): AnswerProblem | undefined {
  if (text.length <= max) return undefined;
  return invalid(name, `${label} must be ${max.toLocaleString('en-GB')} characters or fewer`);
}

function* checkTogether(answers: Answers, calendar: Calendar, needsRegime: boolean): Generator<AnswerProblem> {
  const { financialYearStart: yearStart, startDate: start, endDate: end } = answers;
  if (end && end > calendar.today) yield invalid('endDate', 'The reporting period cannot end in the future');
  if (end && end < calendar.dutyStart) {
    yield invalid('endDate', `The reporting period must end on or after ${longDate(calendar.dutyStart)}`);
  }
  if (start && end && end <= start) yield invalid('endDate', 'The reporting period must end after it starts');
  if (start && end && daysBetween(start, end) > LONGEST_PERIOD_DAYS) {
    yield invalid('startDate', 'The reporting period must start no more than 2 years before it ends');
  }
  // A period that starts before the second regime does can only belong to the first.
  if (needsRegime && !yearStart && !(start && start < REGIME_STARTS[2])) {
    yield { field: 'financialYearStart', code: 'REQUIRED', message: 'Enter the financial year start date' };
  }
  if (yearStart && start && (yearStart > start || daysBetween(yearStart, start) > LONGEST_PERIOD_DAYS)) {
    const message = 'The financial year must start with the reporting period, or in the 2 years before it';
    yield invalid('financialYearStart', message);
  }

  const { percentWithin30Days: first, percentWithin60Days: second, percentBeyond60Days: third } = answers;
  if (first != null && second != null && third != null && Math.abs(first + second + third - 100) > 2) {
    const message = `The three shares must add up to between 98% and 102%, not ${first + second + third}%`;
    yield invalid('percentWithin30Days', message);
  }

  const { shortestPaymentPeriod: shortest, longestPaymentPeriod: longest } = answers;
  if (shortest != null && longest != null && longest <= shortest) {
    yield invalid('longestPaymentPeriod', 'The longest payment period must be longer than the shortest, or left empty');
  }
}

export function invalid(field: FieldName, message: string): AnswerProblem {
  return { field, code: 'INVALID', message };
}
