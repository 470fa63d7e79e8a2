import { readFile } from 'node:fs/promises';
import type { ServerOptions } from 'node:https';
import type { FastifyInstance } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { createServer } from '../base-server.js';
import { sendErrorPage, sendFailurePage } from './error-pages.js';
import { addTableRoutes } from './routes.js';

/** Room for a 255-character value, hex-encoded or percent-encoded. */
const MAX_PATH_PART_LENGTH = 4096;

function createRestServer(docket: Docket, https?: ServerOptions): FastifyInstance {
  const server = createServer(docket, {
    https,
    bodyLimit: docket.settings.records.maxPayloadBytes,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: MAX_PATH_PART_LENGTH },
    frameworkErrors: (_error, _request, reply) =>
      sendErrorPage(reply, 400, 'The path is not validly encoded, or is too long'),
  });
  server.decorateRequest('actor', null);
  server.removeAllContentTypeParsers();
  // Fastify finds a parser by name sooner than it falls back on the catch-all.
  server.addContentTypeParser(['application/json', '*'], { parseAs: 'string' }, (_request, body, done) =>
    done(null, body),
  );
  server.setErrorHandler(sendFailurePage);
  server.setNotFoundHandler((_request, reply) => sendErrorPage(reply, 404, 'Not found'));
  for (const table of docket.records.service.tables) if (table.served) addTableRoutes(server, docket, table);
  return server;
}

/** Serves hof-rds-api's routes, and nothing else, on RECORDS_PORT and HTTPS_PORT. The returned function stops it. */
export async function startRecordsListener(docket: Docket): Promise<() => Promise<void>> {
  const { port, tls, open } = docket.settings.records;
  const servers: FastifyInstance[] = [];
  const listen = async (on: number, https?: ServerOptions): Promise<void> => {
    const server = createRestServer(docket, https);
    servers.push(server);
    await server.listen({ host: docket.settings.server.host, port: on });
  };
  if (port !== undefined) await listen(port);
  if (tls) await listen(tls.port, { key: await readFile(tls.keyFile), cert: await readFile(tls.certFile) });

  if (open && servers.length > 0)
    docket.log.warn('RECORDS_OPEN is true: anyone who can reach the REST port can use every record');
  for (const { summary } of await docket.records.concerns()) docket.log.warn(summary);
  return async () => void (await Promise.all(servers.map((server) => server.close())));
}
