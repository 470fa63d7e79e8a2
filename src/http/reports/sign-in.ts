import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Docket } from '../../domain/docket.js';
import type { SignIn } from '../../domain/reports/sign-in.js';
import { Denied, Refusal } from '../../support/errors.js';
import { createSecret } from '../../support/secrets.js';
import { cookieOptions } from '../identity.js';
import { FILER_COOKIE, identifyFiler } from './filer.js';

export const SIGN_IN_PATH = '/oauth2/sign-in';

const BROWSER_COOKIE = 'docket_browser';

const text = z.string().catch('');
const beginning = z.object({ company: text, return_to: text, moved: text });
const callback = z.object({ state: text, code: text });

/** A random value that only this browser holds. It ties sign-ins and forms to the browser that began them. */
export function browserSecret(docket: Docket, request: FastifyRequest, reply: FastifyReply): string {
  const held = request.cookies[BROWSER_COOKIE];
  if (held) return held;
  const secret = createSecret();
  reply.setCookie(BROWSER_COOKIE, secret, cookieOptions(docket));
  request.cookies[BROWSER_COOKIE] = secret;
  return secret;
}

export function registerSignInRoutes(server: FastifyInstance, docket: Docket): void {
  const { signIn } = docket.reports;

  server.get(SIGN_IN_PATH, async (request, reply) => {
    if (!signIn) throw Refusal.because('NOT_CONFIGURED', 'Companies House sign-in is not set up');
    const { company, return_to: returnTo, moved } = beginning.parse(request.query);
    // The cookie must be set on the callback's host, which is not so for someone who typed localhost for 127.0.0.1.
    const { origin, host } = new URL(signIn.settings.callbackUrl);
    if (request.host !== host && !moved) {
      return reply.redirect(
        `${origin}${SIGN_IN_PATH}?${new URLSearchParams({ company, return_to: returnTo, moved: 'yes' })}`,
      );
    }
    const authorisation = await signIn.begin(company, returnTo || '/', browserSecret(docket, request, reply));
    return reply.header('cache-control', 'no-store').redirect(authorisation);
  });

  if (!signIn) return;
  server.get(new URL(signIn.settings.callbackUrl).pathname, { exposeHeadRoute: false }, async (request, reply) => {
    const { state, code } = callback.parse(request.query);
    const pending = await signIn.resume(state, request.cookies[BROWSER_COOKIE] ?? '');
    const back = new URL(pending.returnTo);
    try {
      if (code) await openSession(docket, signIn, await signIn.complete(pending, code), reply);
      else back.searchParams.set('sign_in_error', 'cancelled');
    } catch (error) {
      if (!(error instanceof Denied || error instanceof Refusal)) throw error;
      request.ownLog.write('warn', { err: error }, 'A Companies House sign-in failed');
      back.searchParams.set('sign_in_error', error instanceof Denied ? 'refused' : 'unavailable');
    }
    return reply.header('cache-control', 'no-store').redirect(back.href);
  });
}

async function openSession(docket: Docket, signIn: SignIn, secret: string, reply: FastifyReply): Promise<void> {
  const earlier = await identifyFiler(docket, reply.request.cookies);
  if (earlier) await signIn.signOut(earlier);
  const options = cookieOptions(docket);
  // A front end on another site gets the cookie only this way. Requests from unlisted origins are treated as anonymous.
  const isShared = options.secure === true && docket.settings.server.corsOrigins.length > 0;
  reply.setCookie(FILER_COOKIE, secret, { ...options, sameSite: isShared ? 'none' : 'lax' });
}
