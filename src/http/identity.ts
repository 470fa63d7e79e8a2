import { fastifyCookie, type CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { anonymous, type Actor } from '../domain/access/actor.js';
import type { Docket } from '../domain/docket.js';
import type { Context } from '../resolvers/context.js';
import { Denied } from '../support/errors.js';
import { identifyFiler } from './reports/filer.js';

export const STAFF_COOKIE = 'docket_staff';

export const cookieOptions = ({ settings }: Docket): CookieSerializeOptions => ({
  path: '/',
  httpOnly: true,
  sameSite: 'lax',
  secure: settings.server.publicUrl.startsWith('https:'),
});

export const bearerToken = (authorization?: string): string | undefined =>
  /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];

/** Which site made a browser send this. Scripts and plain navigation name no origin, and count as Docket's own. */
export function originOf({ settings }: Docket, { headers, host }: FastifyRequest): 'own' | 'allowed' | 'foreign' {
  const { origin } = headers;
  const { publicUrl, corsOrigins } = settings.server;
  if (origin === undefined || origin === publicUrl) return 'own';
  if (origin === `${new URL(publicUrl).protocol}//${host}`) return 'own';
  return corsOrigins.includes(origin) ? 'allowed' : 'foreign';
}

async function identifyKey(docket: Docket, request: FastifyRequest, authorization: string): Promise<Actor> {
  const secret = bearerToken(authorization);
  if (!secret) throw new Denied('UNAUTHENTICATED', 'Send the key as "Authorization: Bearer <key>"');
  const key = await docket.access.keys.identify(secret);
  if (
    originOf(docket, request) !== 'own' &&
    (key.permissions.has('RECORDS_READ') || key.permissions.has('RECORDS_WRITE'))
  ) {
    throw new Denied('FORBIDDEN', "A key that can use saved records belongs on a form's server, not in a browser");
  }
  return key;
}

/** A key wins over cookies. A staff cookie counts only from Docket's own pages; a filer's also from CORS_ORIGINS. */
export function identify(
  docket: Docket,
  request: FastifyRequest,
  authorization = request.headers.authorization,
): Promise<Actor> {
  return authorization ? identifyKey(docket, request, authorization) : identifyCookies(docket, request);
}

async function identifyCookies(docket: Docket, request: FastifyRequest): Promise<Actor> {
  const origin = originOf(docket, request);
  if (!request.headers.cookie || origin === 'foreign') return anonymous;
  const cookies = fastifyCookie.parse(request.headers.cookie);
  const staffSecret = origin === 'own' && cookies[STAFF_COOKIE];
  const [staff, filer] = await Promise.all([
    staffSecret ? docket.access.sessions.identify(staffSecret) : null,
    identifyFiler(docket, cookies),
  ]);
  return { ...(staff ?? anonymous), filer };
}

export async function contextOf(docket: Docket, request: FastifyRequest, authorization?: string): Promise<Context> {
  return {
    docket,
    actor: await identify(docket, request, authorization),
    clientAddress: request.ip,
    log: request.ownLog,
  };
}
