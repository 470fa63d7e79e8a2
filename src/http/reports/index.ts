import type { FastifyInstance } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { exportFileName } from '../../domain/reports/csv/export.js';
import { clientOf } from '../../domain/reports/visitors.js';
import { contextOf } from '../identity.js';
import { registerSite } from '../site/index.js';
import { answerInParts } from '../streaming.js';
import { registerArchiveRoutes } from './archive.js';
import { registerSignInRoutes } from './sign-in.js';

export async function registerReportsRoutes(server: FastifyInstance, docket: Docket): Promise<void> {
  // First, so that a browser gets the site's error pages from the routes below too.
  if (docket.settings.reports.site) await registerSite(server, docket);
  registerSignInRoutes(server, docket);
  await server.register((scope) => Promise.resolve(registerArchiveRoutes(scope, docket)));

  for (const path of ['/export/csv', '/export/csv/']) {
    server.get(path, async (request, reply) => {
      const client = clientOf(await contextOf(docket, request));
      const csv = request.method === 'HEAD' ? [] : await docket.reports.downloads.begin(client);
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', `attachment; filename="${exportFileName(docket.settings.timeZone)}"`)
        .header('x-content-type-options', 'nosniff')
        .send(answerInParts(reply, csv));
    });
  }
}
