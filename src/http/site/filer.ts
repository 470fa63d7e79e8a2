import type { FastifyReply } from 'fastify';
import { FILER_COOKIE } from '../reports/filer.js';
import { SIGN_IN_PATH } from '../reports/sign-in.js';
import { ApiError, graphql } from './graphql.js';
import { notFound, type Handler } from './page.js';
import type { Visit } from './visit.js';

/** Who is filing, and for which company. */
export interface Filing {
  company: { number: string; name: string };
  email: string;
  /** Where this company's filing pages are. */
  base: string;
}

type FilingHandler = (visit: Visit, filing: Filing) => Promise<FastifyReply>;

const FILER = graphql(`
  query SiteFiler {
    filer {
      companyNumber
      email
    }
  }
`);

const COMPANY = graphql(`
  query SiteCompanyName($number: String!) {
    company(number: $number) {
      number
      name
    }
  }
`);

const SIGN_OUT = graphql(`
  mutation SiteSignOut {
    filerSignOut {
      userErrors {
        code
      }
    }
  }
`);

export function whileOpen(handle: Handler): Handler {
  return (visit) => {
    const { maintenance, signIn } = visit.docket.settings.reports;
    return maintenance || !signIn ? interrupt(visit, 'closed', 503) : handle(visit);
  };
}

/** Runs the handler for someone signed in for the company in the address, and asks anyone else to sign in. */
export function asFiler(handle: FilingHandler): Handler {
  return async (visit) => {
    const number = visit.params.number ?? '';
    const { filer } = await visit.ask(FILER, {});
    if (filer?.companyNumber !== number) return askToSignIn(visit, number, filer?.companyNumber);
    // The name is only for show, so Companies House being down must not stop anyone from saving their answers.
    const found = await visit.ask(COMPANY, { number }).catch(() => null);
    const company = found?.company ?? { number, name: `Company ${number}` };
    try {
      return await handle(visit, { company, email: filer.email, base: `/publish/${number}` });
    } catch (error) {
      if (error instanceof ApiError && [401, 403].includes(error.status)) return askToSignIn(visit, number);
      throw error;
    }
  };
}

export async function signOut(visit: Visit): Promise<FastifyReply> {
  await visit.ask(SIGN_OUT, {});
  visit.reply.clearCookie(FILER_COOKIE);
  return visit.redirect('/?signed-out');
}

/** Stops a request. What a form posted is held in the page, ready to send again, so that nothing typed is lost. */
export function interrupt(
  visit: Visit,
  reason: 'closed' | 'signedOut' | 'unavailable' | 'failed',
  status: number,
  values = {},
): FastifyReply {
  const { token: _token, ...held } = visit.form;
  return visit.render('filing/interrupted', { reason, held, ...values }, status);
}

async function askToSignIn(visit: Visit, number: string, signedInFor?: string): Promise<FastifyReply> {
  const signInUrl = (company: string): string =>
    `${SIGN_IN_PATH}?${new URLSearchParams({ company, return_to: `/publish/${company}` }).toString()}`;
  if (visit.request.method === 'POST') {
    return interrupt(visit, 'signedOut', signedInFor ? 403 : 401, { signInUrl: signInUrl(number) });
  }
  const { company } = await visit.ask(COMPANY, { number });
  if (!company) return notFound(visit);
  if (company.number !== number) return visit.redirect(`/publish/${company.number}`);
  const isStart = visit.request.routeOptions.url === '/publish/:number';
  const values = { company, signedInFor, signInUrl: signInUrl(number), failure: visit.query.sign_in_error };
  return visit.render('filing/sign-in', values, isStart ? 200 : signedInFor ? 403 : 401);
}
