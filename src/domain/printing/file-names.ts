import type { DateTime } from 'luxon';
import { Unprintable, type Letter } from './letter.js';

const NAME_PART = /^(?!\.)[\w .-]{0,60}$/;

/** What stops this text from being part of a file name, worded to follow the field's name. */
export function fileNamePartProblem(text: string): string | undefined {
  if (NAME_PART.test(text.trim())) return undefined;
  return 'goes into a file name, so it must be at most 60 letters, digits, spaces, dots, hyphens and underscores, and not start with a dot';
}

/** `<surveyRef>_<period>`: letters that share this and a prefix share a file. */
export function surveyPeriod(letter: Letter): string {
  const surveyRef = namePart('surveyRef', letter.surveyRef);
  const exerciseRef = namePart('exerciseRef', letter.exerciseRef);
  return `${surveyRef}_${exerciseRef.slice(exerciseRef.indexOf('_') + 1) || exerciseRef}`;
}

function namePart(field: string, value: string | null | undefined): string {
  const problem = fileNamePartProblem(value ?? '');
  if (problem) throw new Unprintable(`${field} ${problem}`);
  return value?.trim() ?? 'null';
}

/** A file's name without its extension, in the time zone of `at`. */
export function fileStem(group: string, at: DateTime): string {
  return `${group}_${at.toFormat('ddMMyyyy_HHmm')}`;
}
