import type { FastifyInstance } from 'fastify';
import { demand } from '../domain/access/actor.js';
import type { Docket } from '../domain/docket.js';
import { version } from '../support/package.js';
import { withDeadline } from '../support/time.js';
import { identify } from './identity.js';
import { readMetrics } from './metrics.js';

const READY_DEADLINE_MS = 2000;

export function registerMonitoringRoutes(server: FastifyInstance, docket: Docket): void {
  server.get('/healthz', () => ({ status: 'ok', version }));

  // Only Postgres counts: without anything else, requests are still served and their work waits.
  server.get('/readyz', (_request, reply) =>
    withDeadline(docket.db.run('select'), READY_DEADLINE_MS).then(
      () => reply.send({ status: 'ready' }),
      () => reply.code(503).send({ status: 'Postgres is unavailable' }),
    ),
  );

  server.get('/metrics', async (request, reply) => {
    demand(await identify(docket, request), 'OPERATIONS_READ');
    const registry = await readMetrics(docket);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
