import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Companies } from './companies.js';
import { AUTHENTICATION_CODE, renderSignIn } from './page.js';

interface Grant {
  email: string;
  scope: string;
}

export class IdentityState {
  readonly clientId = 'docket-stand-in';
  readonly clientSecret = randomUUID();
  readonly codes = new Map<string, Grant & { redirectUri: string }>();
  readonly accessTokens = new Map<string, Grant & { expiresAt: number }>();
  readonly refreshTokens = new Map<string, Grant>();
  tokenSeconds = 3600;
  /** Replace this to grant something other than what was asked for. */
  grantedScope = (asked: string): string => asked;
}

type Fields = Record<string, string | undefined>;

export function serveIdentity(app: FastifyInstance, state: IdentityState, companies: Companies): void {
  app.route<{ Querystring: Fields; Body: Fields | undefined }>({
    method: ['GET', 'POST'],
    url: '/oauth2/authorise',
    handler: async ({ query, body }, reply) => {
      const { scope = '', redirect_uri: redirectUri = '' } = query;
      if (query.client_id !== state.clientId || query.response_type !== 'code' || !isOnThisMachine(redirectUri)) {
        return reply.code(400).send({ error: 'invalid_request' });
      }
      const company = companies.find(/\/company\/(\w{8})/.exec(scope)?.[1] ?? '');
      const isAuthorised = company && body?.email && body.code === AUTHENTICATION_CODE;
      if (!isAuthorised && !body?.cancel) {
        return reply.type('text/html; charset=utf-8').send(renderSignIn(company, body !== undefined));
      }

      const back = new URL(redirectUri);
      if (query.state) back.searchParams.set('state', query.state);
      if (body.cancel) {
        back.searchParams.set('error', 'access_denied');
      } else {
        const code = randomUUID();
        state.codes.set(code, { email: body.email ?? '', scope: state.grantedScope(scope), redirectUri });
        back.searchParams.set('code', code);
      }
      return reply.redirect(back.href);
    },
  });

  app.post<{ Body: Fields }>('/oauth2/token', async ({ body }, reply) => {
    if (body.client_id !== state.clientId || body.client_secret !== state.clientSecret) {
      return reply.code(401).send({ error: 'invalid_client' });
    }
    const isFirst = body.grant_type === 'authorization_code';
    const grant = isFirst ? redeemCode(state, body) : state.refreshTokens.get(body.refresh_token ?? '');
    if (!grant) return reply.code(400).send({ error: 'invalid_grant' });
    const [access, refresh] = [randomUUID(), isFirst ? randomUUID() : undefined];
    state.accessTokens.set(access, { ...grant, expiresAt: Date.now() + state.tokenSeconds * 1000 });
    if (refresh) state.refreshTokens.set(refresh, grant);
    return { access_token: access, token_type: 'Bearer', expires_in: state.tokenSeconds, refresh_token: refresh };
  });

  const grantOf = ({ headers }: FastifyRequest): (Grant & { expiresAt: number }) | undefined => {
    const grant = state.accessTokens.get(headers.authorization?.replace(/^Bearer /, '') ?? '');
    return grant && grant.expiresAt > Date.now() ? grant : undefined;
  };

  app.get('/oauth2/verify', async (request, reply) => {
    const grant = grantOf(request);
    if (!grant) return reply.code(400).send({ error: 'invalid_token' });
    const seconds = Math.floor((grant.expiresAt - Date.now()) / 1000);
    return { application: state.clientId, user_id: grant.email, scope: grant.scope, expires_in: String(seconds) };
  });

  app.get('/user/profile', async (request, reply) => {
    const grant = grantOf(request);
    if (!grant) return reply.code(401).send({ error: 'invalid_token' });
    return { id: grant.email, email: grant.email, forename: null, surname: null, locale: 'GB_en' };
  });
}

function redeemCode({ codes }: IdentityState, { code = '', redirect_uri: redirectUri }: Fields): Grant | undefined {
  const grant = codes.get(code);
  codes.delete(code);
  return grant?.redirectUri === redirectUri ? grant : undefined;
}

function isOnThisMachine(url: string): boolean {
  return /^https?:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?\//.test(url);
}
