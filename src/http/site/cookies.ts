import { cookieOptions } from '../identity.js';
import type { Pages } from './page.js';
import { CONSENT_COOKIE } from './visit.js';

const YEAR_SECONDS = 365 * 24 * 3600;

export const cookiePages: Pages = {
  'GET /cookies': (visit) => visit.render('cookies', { saved: 'saved' in visit.query }),

  'POST /cookies': (visit) => {
    const { docket, form, request, reply } = visit;
    const consent = form.analytics === 'yes' ? 'yes' : 'no';
    reply.setCookie(CONSENT_COOKIE, consent, { ...cookieOptions(docket), maxAge: YEAR_SECONDS });
    const googleCookies = Object.keys(request.cookies).filter((name) => /^_ga\w*$/.test(name));
    if (consent === 'no') for (const name of googleCookies) reply.clearCookie(name);
    // A second slash or a backslash would lead to another site.
    return visit.redirect(form.return && /^\/(?![/\\])[!-~]*$/.test(form.return) ? form.return : '/cookies?saved');
  },
};
