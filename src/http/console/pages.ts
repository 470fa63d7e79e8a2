import helmet, { type FastifyHelmetOptions } from '@fastify/helmet';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, RouteHandlerMethod } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { packagePath } from '../../support/package.js';

const SELF = "'self'";
const NONE = "'none'";

const policy = (more: Record<string, string[]> = {}): FastifyHelmetOptions['contentSecurityPolicy'] => ({
  useDefaults: false,
  directives: {
    defaultSrc: [NONE],
    scriptSrc: [SELF],
    styleSrc: [SELF],
    imgSrc: [SELF],
    connectSrc: [SELF],
    formAction: [SELF],
    baseUri: [NONE],
    frameAncestors: [NONE],
    ...more,
  },
});

/** GraphiQL embeds its fonts and icons, and writes style elements. */
const GRAPHIQL_NEEDS = { styleSrc: [SELF, "'unsafe-inline'"], fontSrc: ['data:'], imgSrc: [SELF, 'data:'] };

const page =
  (file: string): RouteHandlerMethod =>
  (_request, reply) =>
    reply.header('cache-control', 'no-cache').sendFile(file, packagePath('dist/admin'), { cacheControl: false });

/** The built console. Its files hold no data, so they need no sign-in. */
export async function registerPages(server: FastifyInstance, { settings }: Docket): Promise<void> {
  await server.register(helmet, {
    contentSecurityPolicy: policy(),
    strictTransportSecurity: settings.server.publicUrl.startsWith('https:') && { includeSubDomains: false },
    referrerPolicy: { policy: 'same-origin' },
  });
  await server.register(fastifyStatic, {
    root: packagePath('dist/admin/assets'),
    prefix: '/admin/assets/',
    immutable: true,
    maxAge: '1y',
  });
  server.get('/admin', page('index.html'));
  server.get('/admin/*', page('index.html'));
  server.get('/admin/graphiql', { helmet: { contentSecurityPolicy: policy(GRAPHIQL_NEEDS) } }, page('graphiql.html'));
}
