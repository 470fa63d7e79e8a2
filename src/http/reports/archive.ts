import type { FastifyInstance, FastifyRequest } from 'fastify';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { demand, systemActor, type Actor } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import { ArchiveAction } from '../../domain/reports/archive.js';
import { Denied, Refusal } from '../../support/errors.js';
import { isSameSecret } from '../../support/secrets.js';
import { bearerToken } from '../identity.js';

interface ArchiveRequest {
  Params: { id: string };
  Body?: string;
}

const ROUTES = [
  { path: 'archive', action: ArchiveAction.ARCHIVED, audited: 'reportArchive' },
  { path: 'unarchive', action: ArchiveAction.RESTORED, audited: 'reportRestore' },
];

const MAX_NOTE_BYTES = 64 * 1024;

const note = z.object({ timestamp: z.string().nullish(), comment: z.string().nullish() });

export function registerArchiveRoutes(server: FastifyInstance, docket: Docket): void {
  // Read only once the caller is known, and whatever type it claims to be: it may be left out altogether.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));

  for (const { path, action, audited } of ROUTES) {
    server.post<ArchiveRequest>(`/reports/:id/${path}`, { bodyLimit: MAX_NOTE_BYTES }, async (request, reply) => {
      const actor = await authorise(docket, request);
      const { id } = request.params;
      const given = { author: actor.name, ...readNote(request.body, docket.settings.timeZone) };
      await docket.access.audit.record(actor, audited, `id: ${id}`, () =>
        docket.reports.archive.apply(action, id, given),
      );
      return reply.code(204).send();
    });
  }
}

/** API_TOKEN, or else a key that may archive through GraphQL. */
async function authorise({ settings, access }: Docket, request: FastifyRequest): Promise<Actor> {
  const { archiveToken } = settings.reports;
  if (!archiveToken) throw Refusal.because('NOT_CONFIGURED', 'These routes are off because API_TOKEN is not set');
  const token = bearerToken(request.headers.authorization);
  if (!token) throw new Denied('UNAUTHENTICATED', 'Send the token as "Authorization: Bearer <token>"');
  if (isSameSecret(token, archiveToken)) return systemActor('API_TOKEN');
  const key = await access.keys.identify(token);
  demand(key, 'REPORTS_MANAGE');
  return key;
}

function readNote(body: string | undefined, zone: string): { comment?: string | null; at?: Date } {
  try {
    const { timestamp, comment } = note.parse(JSON.parse(body?.trim() ? body : '{}'));
    const at = timestamp ? DateTime.fromISO(timestamp, { zone }).toJSDate() : undefined;
    return { comment, at: z.date().min(0).max(Date.UTC(9999, 0)).optional().parse(at) };
  } catch {
    throw Refusal.because('INVALID', 'The body must be JSON, with an optional ISO 8601 "timestamp" and text "comment"');
  }
}
