import cookie from '@fastify/cookie';
import type { FastifyInstance } from 'fastify';
import type { Docket } from '../domain/docket.js';
import { createServer } from './base-server.js';
import { registerConsoleRoutes } from './console/index.js';
import { sendFailure } from './errors.js';
import { registerGraphQL, UpgradesOnlyToGraphQL } from './graphql/index.js';
import { registerMessagesRoutes } from './messages/index.js';
import { registerMonitoringRoutes } from './monitoring.js';
import { registerPlansRoutes } from './plans/index.js';
import { registerPrintingRoutes } from './printing/index.js';
import { registerReportsRoutes } from './reports/index.js';

const areaRoutes: ((server: FastifyInstance, docket: Docket) => void | Promise<void>)[] = [
  registerConsoleRoutes,
  registerPrintingRoutes,
  registerMessagesRoutes,
  registerReportsRoutes,
  registerPlansRoutes,
];

async function registerAreas(server: FastifyInstance, docket: Docket): Promise<void> {
  await server.register(cookie);
  for (const register of areaRoutes) await server.register(async (scope) => register(scope, docket));
}

/** Listens on HOST and PORT. A worker serves only the health checks and metrics. The returned function stops it. */
export async function startHttpServer(docket: Docket, servesApi: boolean): Promise<() => Promise<void>> {
  const { host, port } = docket.settings.server;
  const server = createServer(docket, { http: { IncomingMessage: UpgradesOnlyToGraphQL } });
  server.setErrorHandler(sendFailure);
  registerMonitoringRoutes(server, docket);
  if (servesApi) {
    await server.register((scope) => registerGraphQL(scope, docket));
    await server.register((scope) => registerAreas(scope, docket));
  }
  await server.listen({ host, port });
  return () => server.close();
}
