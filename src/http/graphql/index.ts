import { IncomingMessage } from 'node:http';
import cors from '@fastify/cors';
import websocket, { type WebsocketPluginOptions } from '@fastify/websocket';
import type { FastifyInstance } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { acceptOnlyJson } from './body.js';
import { createGraphQLHandler } from './requests.js';
import { createSocketHandler } from './sockets.js';

const PATH = '/graphql';
const MAX_SOCKET_MESSAGE_BYTES = 1024 * 1024;
const GOING_AWAY = 1001;
const GOODBYE_MS = 1000;

/** Node stops reading, and timing, a connection that offers any upgrade. Clients offer HTTP/2 on ordinary requests. */
export class UpgradesOnlyToGraphQL extends IncomingMessage {
  private offersUpgrade?: boolean;

  get upgrade(): boolean {
    if (!this.offersUpgrade) return false;
    return this.method === 'GET' && this.url?.split('?')[0] === PATH && /^websocket$/i.test(this.headers.upgrade ?? '');
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

const socketOptions: WebsocketPluginOptions = {
  options: { maxPayload: MAX_SOCKET_MESSAGE_BYTES },
  errorHandler(err, socket, request) {
    request.ownLog.write('warn', { err }, 'A socket failed');
    socket.terminate();
  },
  preClose(this: FastifyInstance, done) {
    for (const socket of this.websocketServer.clients) {
      socket.close(GOING_AWAY, 'Docket is stopping');
      setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
    }
    done();
  },
};

export async function registerGraphQL(server: FastifyInstance, docket: Docket): Promise<void> {
  const { corsOrigins } = docket.settings.server;
  if (corsOrigins.length > 0) await server.register(cors, { origin: corsOrigins, credentials: true, maxAge: 600 });
  acceptOnlyJson(server);
  const answer = await createGraphQLHandler(server, docket);
  server.post(PATH, answer);

  // A scope of its own, so that the plugin's hooks do not run for every POST.
  await server.register(async (scope) => {
    await scope.register(websocket, socketOptions);
    scope.route<{ Querystring: { query?: string } }>({
      method: 'GET',
      url: PATH,
      wsHandler: createSocketHandler(docket),
      handler: (request, reply) =>
        !request.query.query && request.headers.accept?.includes('text/html')
          ? reply.redirect('/admin/graphiql')
          : answer(request, reply),
    });
  });
}
