import type { FastifyInstance } from 'fastify';
import { demand } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import { found } from '../../domain/plans/input.js';
import { identify } from '../identity.js';

export function registerPlansRoutes(server: FastifyInstance, docket: Docket): void {
  server.get<{ Params: { id: string } }>('/downloads/management-reports/:id', async (request, reply) => {
    demand(await identify(docket, request), 'PLANS_READ');
    const { managementReports: reports } = docket.plans;
    const wanted = request.params.id;
    const { id } = found(await (wanted === 'latest' ? reports.latest() : reports.find(wanted)), 'management report');
    return reply
      .headers({
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': `attachment; filename="management-report-${id}.csv"`,
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      })
      .send(await reports.csvOf(id));
  });
}
