import { readBoolean, readDate, readWholeNumber, SpellingError } from '../../../support/csv/index.js';
import { FIELDS, type Answers, type AnyAnswers, type Field, type FieldName, type Value } from './answers.js';
import { checkAnswers, invalid, missing, type AnswerProblem, type Calendar, type Checked } from './validation.js';

/** An answer as a person typed it, right or wrong. `details` is the text that goes with a conditional's yes. */
export interface TypedAnswer {
  text: string;
  details?: string | null;
}

export type TypedAnswers = Partial<Record<FieldName, TypedAnswer>>;

/** Reads what was typed (`45%`, `£1,200`, `6/4/25`), then checks it as any other report. */
export function checkTyped(typed: TypedAnswers, calendar: Calendar): Checked {
  const given: AnyAnswers = {};
  const unreadable = new Map<FieldName, AnswerProblem>();
  for (const field of FIELDS) {
    const answer = typed[field.name];
    if (!answer?.text.trim()) {
      if (field.kind === 'conditional') unreadable.set(field.name, missing(field));
      continue;
    }
    try {
      given[field.name] = read(field, answer);
    } catch (error) {
      if (!(error instanceof SpellingError)) throw error;
      unreadable.set(field.name, misspelt(field));
    }
  }

  const checked = checkAnswers(given as Answers, calendar);
  const problems = checked.asked.flatMap(
    ({ name }) => unreadable.get(name) ?? checked.problems.find(({ field }) => field === name) ?? [],
  );
  return { ...checked, problems };
}

function read(field: Field, { text, details }: TypedAnswer): Value | null {
  switch (field.kind) {
    case 'date':
      return readDate(text, 'day-first');
    case 'number':
      return readWholeNumber(text);
    case 'yesNo':
    case 'declaration':
      return readBoolean(text);
    case 'conditional':
      return readBoolean(text) ? (details ?? '') : null;
    default:
      return text;
  }
}

function misspelt(field: Field): AnswerProblem {
  if (field.kind === 'date') return invalid(field.name, `${field.label} must be a real date`);
  if (field.kind === 'number') return invalid(field.name, `${field.label} must be a whole number`);
  return missing(field);
}
