import { LINE_BREAK, Layout } from './layout.js';
import { Unprintable, type Letter } from './letter.js';
import type { Printable } from './template-expressions.js';
import { TemplateError } from './template-syntax.js';

const MAX_LENGTH = 10_000;
const USUAL_SEPARATORS = [':', ',', '|', ';', '\t'];

export interface TemplateDraft {
  content: string;
  header?: string | null;
  separator?: string | null;
}

export interface TemplateSource {
  content: string;
  header: string | null;
  separator: string;
}

export interface DraftProblem {
  field: keyof TemplateDraft;
  message: string;
  line?: number;
  column?: number;
}

export type CheckedDraft = { source: TemplateSource; layout: Layout } | { problems: DraftProblem[] };

const SAMPLE: Letter = {
  actionType: 'BSNOT',
  actionPlan: 'Enrolment',
  questionSet: 'H1',
  legalBasis: 'Voluntary',
  region: 'YY',
  respondentStatus: 'ACTIVE',
  enrolmentStatus: 'ENABLED',
  caseGroupStatus: 'NOTSTARTED',
  caseId: '00000000-0000-4000-8000-000000000002',
  priority: 'medium',
  caseRef: '1000000000000001',
  iac: 'b7kq4xw2mz9d',
  exerciseRef: '202603',
  userDescription: 'March 2026',
  surveyName: 'Example Survey',
  surveyRef: '139',
  returnByDate: '09/04/2026',
  sampleUnitRef: '49900000001',
  contact: {
    title: 'Ms',
    forename: 'Alex',
    surname: 'Sample',
    phoneNumber: '01632 960001',
    emailAddress: 'alex.sample@example.com',
    ruName: 'Example Trading Ltd',
    tradingStyle: 'Example',
  },
  address: {
    organisationName: 'Example Trading Ltd',
    line1: '1 Example Street',
    line2: 'Sample Park',
    locality: 'Little Sampling',
    townName: 'Exampleton',
    postcode: 'ZZ1 1ZZ',
    country: 'E',
  },
};

/** An invented letter with every attribute that the layout reads. */
export function sampleLetter(layout: Layout): Printable {
  const attributes = Object.fromEntries(layout.attributes.map((name) => [name, 'example']));
  return { ...SAMPLE, actionId: '00000000-0000-4000-8000-000000000001', attributes };
}

/** Tidies a draft, checks it against the allow-list and renders the sample letter with it. */
export function checkDraft(draft: TemplateDraft): CheckedDraft {
  const content = tidy(draft.content);
  const header = tidy(draft.header ?? '') || null;
  const separator = draft.separator ?? likelySeparator(content);
  const problems: DraftProblem[] = [];

  if (!/^[^\p{L}\p{N}"\n\v\f\r\u0085\u2028\u2029]$/u.test(separator)) {
    problems.push({ field: 'separator', message: 'The separator must be one punctuation mark, space or tab' });
  }
  if (header && (LINE_BREAK.test(header) || header.length > MAX_LENGTH)) {
    problems.push({ field: 'header', message: `The header must be one line of at most ${MAX_LENGTH} characters` });
  }
  if (content.trim() === '' || content.length > MAX_LENGTH) {
    return { problems: [...problems, { field: 'content', message: `A template has 1 to ${MAX_LENGTH} characters` }] };
  }

  try {
    const layout = new Layout(content, separator);
    if (problems.length > 0) return { problems };
    layout.render(sampleLetter(layout));
    return { source: { content, header, separator }, layout };
  } catch (error) {
    return { problems: [...problems, contentProblem(error)] };
  }
}

function contentProblem(error: unknown): DraftProblem {
  if (error instanceof Unprintable) {
    return { field: 'content', message: `A sample letter would be held: ${error.message}` };
  }
  if (!(error instanceof TemplateError)) throw error;
  const { line, column } = error;
  return { field: 'content', message: `${error.message} (line ${line}, column ${column})`, line, column };
}

/** Drops what an editor adds: a byte order mark, carriage returns and final line ends. */
function tidy(text: string): string {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  while (lines.at(-1) === '') lines.pop();
  return lines.join('\n');
}

/** The usual separator that occurs most outside the tags, so that an undeclared one is still guarded. */
function likelySeparator(content: string): string {
  const fixedText = content.slice(0, MAX_LENGTH).replace(/\{[{%#].*?[}%#]\}/gs, '');
  const count = (separator: string): number => fixedText.split(separator).length;
  return USUAL_SEPARATORS.reduce((best, next) => (count(next) > count(best) ? next : best));
}
