import { graphql } from './graphql.js';
import { notFound, type Pages } from './page.js';
import { paginationOf, pagingOf } from './paging.js';
import { showSearch } from './search.js';

const COMPANY = graphql(`
  query SiteCompany($number: String!, $first: Int!, $skip: Int!) {
    company(number: $number) {
      number
      name
      reports(first: $first, skip: $skip) {
        totalCount
        nodes {
          id
          startDate
          endDate
          filingDate
          superseded
          flags
          answers {
            averageDaysToPay
            percentWithin30Days
            percentWithin60Days
            percentBeyond60Days
          }
        }
      }
    }
  }
`);

const REPORT = graphql(`
  query SiteReport($id: ID!) {
    report(id: $id) {
      reference
      archived
      companyName
      companyNumber
      startDate
      endDate
      filingDate
      flags
      supersededBy {
        id
        filingDate
      }
      sections {
        title
        answers {
          label
          text
        }
      }
    }
  }
`);

/** A bar of this many days fills the chart, unless an average is longer. */
const SHORTEST_SCALE_DAYS = 60;

export const readingPages: Pages = {
  'GET /': (visit) => visit.render('home', { signedOut: 'signed-out' in visit.query }),

  'GET /search': (visit) => showSearch(visit, 'read'),

  'GET /company/:number/reports': async (visit) => {
    const paging = pagingOf(visit.query);
    const { company } = await visit.ask(COMPANY, { number: visit.params.number ?? '', ...paging });
    if (!company) return notFound(visit);
    const { nodes, totalCount } = company.reports;
    // One implausible figure, such as four million days, would flatten every other bar.
    const charted = nodes
      .filter(({ superseded, flags, answers }) => !superseded && flags.length === 0 && answers.averageDaysToPay != null)
      .reverse();
    const scaleDays = Math.max(SHORTEST_SCALE_DAYS, ...charted.map(({ answers }) => answers.averageDaysToPay ?? 0));
    return visit.render('company', {
      company,
      charted,
      scaleDays,
      pagination: paginationOf(visit, paging, totalCount),
    });
  },

  'GET /report/:id': async (visit) => {
    const { report } = await visit.ask(REPORT, { id: visit.params.id ?? '' });
    return report && !report.archived ? visit.render('report', { report }) : notFound(visit);
  },
};
