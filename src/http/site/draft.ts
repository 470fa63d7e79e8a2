import { typedDate } from './dates.js';
import type { ReportDraftAnswerInput, SiteDraftQuery } from './generated/graphql.js';
import { graphql } from './graphql.js';
import type { Fields, Visit } from './visit.js';

export type Draft = SiteDraftQuery['reportDraft'];
export type Section = Draft['sections'][number];

const DRAFT = graphql(`
  query SiteDraft($company: String!) {
    reportDraft(companyNumber: $company) {
      id
      expiresAt
      sections {
        key
        title
        complete
        questions {
          name
          kind
          label
          question
          hint
          optional
          unit
          wordLimit
          detailsLabel
          follows
          asked
          text
          details
          summary
          error
        }
      }
    }
  }
`);

export async function readDraft(visit: Visit, company: string): Promise<Draft> {
  return (await visit.ask(DRAFT, { company })).reportDraft;
}

export function isDeclaration({ questions }: Section): boolean {
  return questions.some(({ kind }) => kind === 'DECLARATION');
}

/** The first section that needs more from the filer before they can check their answers. */
export function firstUnfinished({ sections }: Draft): Section | undefined {
  return sections.find((section) => !section.complete && !isDeclaration(section));
}

/** What a section's form posted. A question that was left blank is saved too, so that its error shows. */
export function postedAnswers({ questions }: Section, form: Fields): ReportDraftAnswerInput[] {
  return questions.map(({ name, kind }) => ({
    name,
    text: kind === 'DATE' ? typedDate(form, name) : (form[name] ?? ''),
    details: form[`${name}-details`],
  }));
}

/** A section ready to show. Errors wait until there has been an attempt at the question. */
export function present(section: Section): object {
  const questions = section.questions.map((question) => {
    const error = question.text == null ? null : question.error;
    const inDetails = question.kind === 'CONDITIONAL' && question.text === 'yes';
    const suffix = question.kind === 'DATE' ? '-day' : inDetails ? '-details' : '';
    return { ...question, error, inDetails, href: `#${question.name}${suffix}` };
  });
  return {
    title: section.title,
    questions,
    isOneQuestion: questions.length === 1,
    errors: questions.flatMap(({ error, href }) => (error ? [{ text: error, href }] : [])),
  };
}
