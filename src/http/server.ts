import cookie from '@fastify/cookie';
import cors from '@fastify/cors';
import websocket from '@fastify/websocket';
import type { FastifyInstance } from 'fastify';
import type { Docket } from '../domain/docket.js';
import { createServer } from './base-server.js';
import { registerConsoleRoutes } from './console/index.js';
import { sendFailure } from './errors.js';
import { readOnlyJson } from './graphql/body.js';
import { createGraphQLHandler } from './graphql/requests.js';
import { createSocketHandler } from './graphql/sockets.js';
import { registerMessagesRoutes } from './messages/index.js';
import { registerMonitoringRoutes } from './monitoring.js';
import { registerPlansRoutes } from './plans/index.js';
import { registerPrintingRoutes } from './printing/index.js';
import { registerReportsRoutes } from './reports/index.js';

const MAX_SOCKET_MESSAGE_BYTES = 1024 * 1024;
const GOING_AWAY = 1001;
const GOODBYE_MS = 1000;

const areaRoutes: ((server: FastifyInstance, docket: Docket) => void | Promise<void>)[] = [
  registerConsoleRoutes,
  registerPrintingRoutes,
  registerMessagesRoutes,
  registerReportsRoutes,
  registerPlansRoutes,
];

async function registerGraphQL(server: FastifyInstance, docket: Docket): Promise<void> {
  const { corsOrigins } = docket.settings.server;
  if (corsOrigins.length > 0) await server.register(cors, { origin: corsOrigins, credentials: true, maxAge: 600 });
  await server.register(websocket, {
    options: { maxPayload: MAX_SOCKET_MESSAGE_BYTES },
    errorHandler(err, socket, request) {
      request.ownLog.write('warn', { err }, 'A socket failed');
      socket.terminate();
    },
    preClose(done) {
      for (const socket of this.websocketServer.clients) {
        socket.close(GOING_AWAY, 'Docket is stopping');
        setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
      }
      done();
    },
  });
  readOnlyJson(server);
  const answer = await createGraphQLHandler(server, docket);
  server.post('/graphql', answer);
  server.route<{ Querystring: { query?: string } }>({
    method: 'GET',
    url: '/graphql',
    wsHandler: createSocketHandler(docket),
    handler: (request, reply) =>
      !request.query.query && request.headers.accept?.includes('text/html')
        ? reply.redirect('/admin/graphiql')
        : answer(request, reply),
  });
}

/** Listens on HOST and PORT. A worker serves only the health checks and metrics. The returned function stops it. */
export async function startHttpServer(docket: Docket, servesApi: boolean): Promise<() => Promise<void>> {
  const { host, port } = docket.settings.server;
  const server = createServer(docket);
  server.setErrorHandler(sendFailure);
  await server.register(cookie);
  registerMonitoringRoutes(server, docket);
  if (servesApi) {
    await server.register((scope) => registerGraphQL(scope, docket));
    for (const register of areaRoutes) await server.register(async (scope) => register(scope, docket));
  }
  await server.listen({ host, port });
  return () => server.close();
}
