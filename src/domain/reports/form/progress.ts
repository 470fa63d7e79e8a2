import { inWords, SECTIONS, type Field, type FieldName } from './answers.js';
import type { FieldKind, Regime, Unit } from './field.js';
import { checkTyped, type TypedAnswer, type TypedAnswers } from './typed.js';
import type { Calendar } from './validation.js';

/** All that a form needs in order to ask for a field. */
interface Wording {
  name: FieldName;
  kind: FieldKind;
  label: string;
  question: string;
  hint?: string;
  optional: boolean;
  unit?: Unit;
  wordLimit?: number;
  detailsLabel?: string;
}

export interface Question extends Wording, Partial<TypedAnswer> {
  /** The question in the same section whose yes leads to this one. */
  follows?: FieldName;
  asked: boolean;
  summary: string | null;
  error: string | null;
}

export interface DraftSection {
  key: string;
  title: string;
  /** It has been saved, and has no errors. */
  complete: boolean;
  questions: Question[];
}

/** The sections that a draft's answers call for so far, with what is wrong in each. */
export function progressOf(typed: TypedAnswers, calendar: Calendar): { regime: Regime; sections: DraftSection[] } {
  const { answers, regime, asked, problems } = checkTyped(typed, calendar);
  const sections = SECTIONS.flatMap(({ key, title, fields }): DraftSection[] => {
    const askedHere = fields.filter((field) => asked.includes(field));
    const questions = fields.flatMap((field): Question[] => {
      const follows = askedHere.find(({ name }) => name === field.when)?.name;
      if (!follows && !askedHere.includes(field)) return [];
      const error = problems.find((problem) => problem.field === field.name)?.message ?? null;
      const summary = error ? null : inWords(field, answers[field.name] ?? null);
      return [{ ...wordingOf(field), ...typed[field.name], follows, asked: askedHere.includes(field), summary, error }];
    });
    const complete = questions.some(({ text }) => text !== undefined) && questions.every(({ error }) => !error);
    return questions.length > 0 ? [{ key, title, complete, questions }] : [];
  });
  return { regime, sections };
}

function wordingOf(field: Field): Wording {
  const { name, kind, label, question = label, hint, optional = false } = field;
  return {
    name,
    kind,
    label,
    question,
    hint,
    // A date is marked optional only where it depends on the other dates.
    optional: optional && kind !== 'date',
    unit: kind === 'number' ? field.unit : undefined,
    wordLimit: kind === 'text' || kind === 'conditional' ? field.words : undefined,
    detailsLabel: kind === 'conditional' ? field.details : undefined,
  };
}
