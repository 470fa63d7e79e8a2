import { dateErrors, readDateBoxes } from './dates.js';
import { ApiError, graphql } from './graphql.js';
import type { Pages } from './page.js';

const ELIGIBILITY = graphql(`
  query SiteEligibility($start: Date!, $answers: EligibilityInput!) {
    eligibility(financialYearStart: $start, answers: $answers) {
      outcome
      question {
        name
        text
        hint
        choices {
          value
          label
        }
      }
    }
  }
`);

const YEAR = graphql(`
  query SiteReportingYear($start: Date!, $end: Date!) {
    reportingYear(startDate: $start, endDate: $end) {
      startDate
      endDate
      movedOn
      periods {
        startDate
        endDate
        deadline
      }
    }
  }
`);

const ANSWER = 'answer-';

/** Both keep their answers in the address, so they need no cookie, and Back and sharing just work. */
export const guidancePages: Pages = {
  'GET /decide': async (visit) => {
    const { asked, ...carried } = visit.query;
    const start = readDateBoxes(carried, 'start', 'financial year start date');
    if (!('start-day' in carried)) return visit.render('decide');
    if (!start.day) return visit.render('decide', { start, errors: dateErrors(start) });

    const given = Object.entries(carried).filter(([name]) => name.startsWith(ANSWER));
    const answers = Object.fromEntries(given.map(([name, value]) => [name.slice(ANSWER.length), choiceValue(value)]));
    const { eligibility } = await visit.ask(ELIGIBILITY, { start: start.day, answers });
    const { question } = eligibility;
    const earlier = Object.entries(carried).filter(([name]) => name !== given.at(-1)?.[0]);
    return visit.render('decide', {
      ...eligibility,
      carried,
      back: given.length > 0 ? `/decide?${new URLSearchParams(earlier).toString()}` : '/decide',
      errors: question?.name === asked && question ? [{ text: 'Select an answer', href: `#${ANSWER}${asked}` }] : [],
    });
  },

  'GET /deadlines': async (visit) => {
    if (!('start-day' in visit.query)) return visit.render('deadlines');
    const start = readDateBoxes(visit.query, 'start', 'financial year start date');
    const end = readDateBoxes(visit.query, 'end', 'financial year end date');
    try {
      const found = start.day && end.day ? await visit.ask(YEAR, { start: start.day, end: end.day }) : null;
      if (found) return visit.render('deadlines', { start, end, year: found.reportingYear });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 400)) throw error;
      end.error = error.message;
    }
    return visit.render('deadlines', { start, end, errors: dateErrors(start, end) });
  },
};

function choiceValue(value: string): string | boolean {
  return value === 'true' || (value !== 'false' && value);
}
