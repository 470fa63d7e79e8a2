import type { AnyAnswers, FieldName } from '../form/answers.js';

/** Covers all that JSON escapes, other than a quotation mark. */
const UNUSUAL = /[^ -[\]-\ud7ff]/;

/** What `JSON.stringify` gives, in half the time: it copies prose a character at a time. Names need no escaping. */
export function answersJson(answers: AnyAnswers): string {
  let members = '';
  for (const name in answers) {
    const value = answers[name as FieldName];
    if (value !== undefined)
      members += `${members && ','}"${name}":${typeof value === 'string' ? quoted(value) : value}`;
  }
  return `{${members}}`;
}

function quoted(text: string): string {
  return UNUSUAL.test(text) ? JSON.stringify(text) : `"${text.replace(/"/g, '\\"')}"`;
}
