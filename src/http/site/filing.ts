import type { FastifyReply } from 'fastify';
import {
  firstUnfinished,
  isDeclaration,
  postedAnswers,
  present,
  readDraft,
  type Draft,
  type Section,
} from './draft.js';
import { asFiler, interrupt, signOut, whileOpen, type Filing } from './filer.js';
import { graphql } from './graphql.js';
import type { Pages } from './page.js';
import { showSearch } from './search.js';
import type { Visit } from './visit.js';

const SAVE = graphql(`
  mutation SiteDraftSave($company: String!, $answers: [ReportDraftAnswerInput!]!) {
    reportDraftSave(companyNumber: $company, answers: $answers) {
      userErrors {
        field
        message
      }
    }
  }
`);

const FILE = graphql(`
  mutation SiteDraftFile($company: String!, $key: String!, $answers: [ReportDraftAnswerInput!]!) {
    reportDraftFile(companyNumber: $company, idempotencyKey: $key, answers: $answers) {
      report {
        id
      }
      userErrors {
        field
        message
      }
    }
  }
`);

const DISCARD = graphql(`
  mutation SiteDraftDiscard($company: String!) {
    reportDraftDiscard(companyNumber: $company) {
      userErrors {
        code
      }
    }
  }
`);

const FILED = graphql(`
  query SiteFiled($id: ID!) {
    report(id: $id) {
      id
      reference
      filerEmail
      confirmation {
        status
      }
    }
  }
`);

export const filingPages: Pages = {
  'GET /publish': whileOpen((visit) => showSearch(visit, 'publish')),
  'GET /publish/:number': whileOpen(asFiler(showStart)),
  'POST /publish/:number/discard': whileOpen(asFiler(discard)),
  'GET /publish/:number/check': whileOpen(asFiler(showAnswers)),
  'GET /publish/:number/:section': whileOpen(asFiler(showSection)),
  'POST /publish/:number/:section': whileOpen(asFiler(submitSection)),
  'GET /publish/:number/filed/:id': asFiler(showFiled),
  'POST /sign-out': signOut,
};

async function showStart(visit: Visit, filing: Filing): Promise<FastifyReply> {
  const draft = await readDraft(visit, filing.company.number);
  return visit.render('filing/start', { filing, keptUntil: draft.expiresAt, next: resumePath(filing, draft) });
}

async function discard(visit: Visit, filing: Filing): Promise<FastifyReply> {
  await visit.ask(DISCARD, { company: filing.company.number });
  return visit.redirect(filing.base);
}

async function showAnswers(visit: Visit, filing: Filing): Promise<FastifyReply> {
  const draft = await readDraft(visit, filing.company.number);
  if (firstUnfinished(draft)) return visit.redirect(resumePath(filing, draft));
  const sections = draft.sections.filter((section) => !isDeclaration(section));
  return visit.render('filing/check', { filing, sections, declaration: draft.sections.find(isDeclaration) });
}

async function showSection(visit: Visit, filing: Filing): Promise<FastifyReply> {
  const draft = await readDraft(visit, filing.company.number);
  const section = sectionIn(draft, visit);
  if (!section || (isDeclaration(section) && firstUnfinished(draft))) return visit.redirect(resumePath(filing, draft));
  return renderSection(visit, filing, draft, section);
}

async function submitSection(visit: Visit, filing: Filing): Promise<FastifyReply> {
  const company = filing.company.number;
  const before = await readDraft(visit, company);
  const section = sectionIn(before, visit);
  if (!section) return visit.redirect(resumePath(filing, before));
  const answers = postedAnswers(section, visit.form);

  if (isDeclaration(section)) {
    // The key is the id of the draft that the page was shown for, so a second click gets the first one's report.
    const { reportDraftFile: filed } = await visit.ask(FILE, { company, key: visit.form.key ?? '', answers });
    if (filed.report) return visit.redirect(`${filing.base}/filed/${filed.report.id}`);
    if (before.id === null) return visit.redirect(filing.base);
    const obstacle = filed.userErrors.find(({ field }) => field?.[0] !== 'answers');
    if (obstacle) return interrupt(visit, 'unavailable', 503, { filing, message: obstacle.message });
  }

  const { userErrors } = (await visit.ask(SAVE, { company, answers })).reportDraftSave;
  if (userErrors.length > 0) {
    const questions = section.questions.map((question, index) => {
      const error = userErrors.find(({ field }) => field?.[1] === String(index))?.message ?? null;
      return { ...question, text: answers[index]?.text ?? '', details: answers[index]?.details ?? null, error };
    });
    return renderSection(visit, filing, before, { ...section, questions });
  }
  return visit.redirect(pathAfterSaving(visit, filing, await readDraft(visit, company)));
}

async function showFiled(visit: Visit, filing: Filing): Promise<FastifyReply> {
  const id = visit.params.id ?? '';
  const { report } = await visit.ask(FILED, { id });
  // The API gives the address to the report's own filer alone.
  if (!report?.filerEmail) return visit.redirect(`/report/${encodeURIComponent(id)}`);
  return visit.render('filing/filed', { filing, report });
}

function renderSection(visit: Visit, filing: Filing, draft: Draft, section: Section): FastifyReply {
  const previous = draft.sections[draft.sections.findIndex(({ key }) => key === section.key) - 1];
  const fromCheck = isDeclaration(section) || isChanging(visit);
  const back = fromCheck ? `${filing.base}/check` : previous ? `${filing.base}/${previous.key}` : filing.base;
  return visit.render('filing/section', { filing, back, key: isDeclaration(section) && draft.id, ...present(section) });
}

function pathAfterSaving(visit: Visit, filing: Filing, draft: Draft): string {
  const section = sectionIn(draft, visit);
  const mode = isChanging(visit) ? '?change' : '';
  if (section && !section.complete) return `${filing.base}/${section.key}${mode}`;
  const next = mode || !section ? firstUnfinished(draft) : draft.sections[draft.sections.indexOf(section) + 1];
  return next && !isDeclaration(next) ? `${filing.base}/${next.key}${mode}` : `${filing.base}/check`;
}

function resumePath({ base }: Filing, draft: Draft): string {
  return `${base}/${firstUnfinished(draft)?.key ?? 'check'}`;
}

function sectionIn({ sections }: Draft, { params }: Visit): Section | undefined {
  return sections.find(({ key }) => key === params.section);
}

/** The filer came from checking their answers, and goes back there once any new questions are answered. */
function isChanging({ query }: Visit): boolean {
  return 'change' in query;
}
