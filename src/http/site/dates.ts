import { readDate, SpellingError } from '../../support/csv/index.js';
import type { Fields } from './visit.js';

export interface DateBoxes {
  name: string;
  text: string;
  /** `YYYY-MM-DD`; absent if there is an error. */
  day?: string;
  error?: string;
}

/** What was typed in a date's three boxes, as `day/month/year`; empty if nothing was. */
export function typedDate(fields: Fields, name: string): string {
  const parts = ['day', 'month', 'year'].map((part) => fields[`${name}-${part}`]?.replaceAll('/', ' ').trim() ?? '');
  return parts.some(Boolean) ? parts.join('/') : '';
}

export function readDateBoxes(fields: Fields, name: string, label: string): DateBoxes {
  const text = typedDate(fields, name);
  if (!text) return { name, text, error: `Enter the ${label}` };
  try {
    return { name, text, day: readDate(text, 'day-first') };
  } catch (error) {
    if (!(error instanceof SpellingError)) throw error;
    return { name, text, error: `The ${label} must be a real date` };
  }
}

export function dateErrors(...dates: DateBoxes[]): { text: string; href: string }[] {
  return dates.flatMap(({ name, error }) => (error ? [{ text: error, href: `#${name}-day` }] : []));
}
