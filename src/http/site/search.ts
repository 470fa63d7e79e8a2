import type { FastifyReply } from 'fastify';
import { ApiError, graphql } from './graphql.js';
import { paginationOf, pagingOf } from './paging.js';
import type { Visit } from './visit.js';

const SEARCH = graphql(`
  query SiteSearch($text: String!, $first: Int!, $skip: Int!) {
    companies(search: $text, first: $first, skip: $skip) {
      totalCount
      truncated
      nodes {
        number
        name
        address
        reports {
          totalCount
        }
      }
    }
  }
`);

/** The same search serves readers and filers; only where a hit leads differs. */
export async function showSearch(visit: Visit, purpose: 'read' | 'publish'): Promise<FastifyReply> {
  const text = visit.query.q?.trim();
  const show = (values: object, status?: number): FastifyReply =>
    visit.render('search', { purpose, text, ...values }, status);
  if (text === undefined) return show({});
  if (text === '') return show({ errors: [{ text: 'Enter a company name or number', href: '#q' }] });
  const paging = pagingOf(visit.query);
  try {
    const { companies } = await visit.ask(SEARCH, { text, ...paging });
    return show({ companies, pagination: paginationOf(visit, paging, companies.totalCount) });
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 500) throw error;
    const message = error.code === 'NOT_CONFIGURED' ? 'Search is not available' : error.message;
    return show({ errors: [{ text: message, href: '#q' }] }, error.status);
  }
}
