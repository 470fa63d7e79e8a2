import type { FastifyInstance } from 'fastify';
import { demand } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import { identify } from '../identity.js';
import { answerInParts } from '../streaming.js';

export function registerPrintingRoutes(server: FastifyInstance, docket: Docket): void {
  server.get<{ Params: { id: string } }>('/downloads/export-files/:id', async (request, reply) => {
    const { id } = request.params;
    const actor = await identify(docket, request);
    demand(actor, 'PERSONAL_DATA_READ');
    const { file, bytes } = await docket.access.audit.record(actor, 'exportFileDownload', `id: ${id}`, () =>
      docket.printing.files.open(id),
    );
    return reply
      .headers({
        'content-type': file.name.endsWith('.csv') ? 'text/csv; charset=utf-8' : 'application/pgp-encrypted',
        'content-length': String(file.sizeBytes),
        'content-disposition': `attachment; filename="${file.name}"`,
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      })
      .send(answerInParts(reply, bytes));
  });
}
