import type { FastifyInstance, FastifyReply } from 'fastify';
import { z } from 'zod';
import { SIGN_IN_CALLBACK_PATH, SIGN_IN_PATH } from '../../domain/access/single-sign-on.js';
import type { SessionCookie } from '../../domain/access/staff-sessions.js';
import type { Docket } from '../../domain/docket.js';
import { Denied } from '../../support/errors.js';
import { cookieOptions, STAFF_COOKIE } from '../identity.js';

const HOME = '/admin/';
const PENDING_COOKIE = 'docket_staff_sign_in';
const PENDING_SECONDS = 15 * 60;

const consolePath = z
  .string()
  .regex(/^\/admin\/[!-~]{0,1000}$/)
  .catch(HOME);

/** What the browser keeps while it is away at the provider. */
const pendingSignIn = z.object({ state: z.string(), nonce: z.string(), verifier: z.string(), returnTo: consolePath });

export function registerSignIn(server: FastifyInstance, docket: Docket): void {
  const { sessions, singleSignOn } = docket.access;
  const pendingOptions = { ...cookieOptions(docket), path: SIGN_IN_PATH };
  // A link checker's HEAD request must not use a link or a code up.
  const getOnly = { exposeHeadRoute: false };

  const admit = (reply: FastifyReply, { secret, expiresAt }: SessionCookie, to: string): FastifyReply =>
    reply.setCookie(STAFF_COOKIE, secret, { ...cookieOptions(docket), expires: expiresAt }).redirect(to);

  function turnAway(reply: FastifyReply, err: unknown): FastifyReply {
    if (err instanceof Denied) return reply.redirect(`${HOME}?signIn=no-role`);
    docket.log.warn({ err }, 'A staff sign-in failed');
    return reply.redirect(`${HOME}?signIn=failed`);
  }

  server.get<{ Querystring: { token?: unknown } }>('/admin/sign-in', getOnly, async (request, reply) => {
    const session = await sessions.redeemLink(String(request.query.token));
    return session ? admit(reply, session, HOME) : reply.redirect(`${HOME}?signIn=link-expired`);
  });

  if (!singleSignOn) return;

  server.get<{ Querystring: { returnTo?: unknown } }>(SIGN_IN_PATH, getOnly, async (request, reply) => {
    try {
      const { url, checks } = await singleSignOn.begin();
      const pending = JSON.stringify({ ...checks, returnTo: consolePath.parse(request.query.returnTo) });
      return reply.setCookie(PENDING_COOKIE, pending, { ...pendingOptions, maxAge: PENDING_SECONDS }).redirect(url);
    } catch (error) {
      return turnAway(reply, error);
    }
  });

  server.get(SIGN_IN_CALLBACK_PATH, getOnly, async (request, reply) => {
    void reply.clearCookie(PENDING_COOKIE, pendingOptions);
    try {
      const cookie = request.cookies[PENDING_COOKIE];
      if (!cookie) throw new Error('This browser began no sign-in, or took too long over it');
      const { returnTo, ...checks } = pendingSignIn.parse(JSON.parse(cookie));
      const answer = new URL(request.url, docket.settings.server.publicUrl);
      return admit(reply, await singleSignOn.finish(answer, checks), returnTo);
    } catch (error) {
      return turnAway(reply, error);
    }
  });
}
