import type { Duplex } from 'node:stream';
import type { WebSocket, WebsocketHandler } from '@fastify/websocket';
import { execute, GraphQLError, parse, specifiedRules, validate, type DocumentNode } from 'graphql';
import { CloseCode, type Context as SocketContext } from 'graphql-ws';
import { makeHandler, type Extra } from 'graphql-ws/use/@fastify/websocket';
import { LRUCache } from 'lru-cache/raw';
import { ACCESS_TOPIC, type Actor } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import type { Context } from '../../resolvers/context.js';
import { schema } from '../../resolvers/index.js';
import { Denied, Refusal } from '../../support/errors.js';
import { refuseDeepNesting } from '../../support/nesting.js';
import { contextOf } from '../identity.js';
import { BUSY } from '../load-shedding.js';
import { openSockets } from '../metrics.js';
import { MAX_SUBSCRIPTIONS_PER_SOCKET, MAX_TOKENS, sizeLimits } from './limits.js';
import { logAndMask } from './masking.js';

type Socket = SocketContext<Record<string, unknown> | undefined, Extra>;

/** Expiry has no announcement, so sessions are also checked on a timer. */
const RECHECK_MS = 30_000;
const TRY_AGAIN_LATER = 1013;
const MAX_UNREAD_BYTES = 256 * 1024;

const credentialsOf = ({ id, session, filer }: Actor): (string | undefined)[] => [id, session?.id, filer?.id];

const withCode = (code: string, { message, nodes, source, positions }: GraphQLError): GraphQLError =>
  new GraphQLError(message, { nodes, source, positions, extensions: { code } });

const validDocuments = new LRUCache<string, DocumentNode>({
  maxSize: 500_000,
  sizeCalculation: (_, query) => query.length,
});

function readDocument(query: string, variables: unknown): DocumentNode | GraphQLError[] {
  try {
    refuseDeepNesting({ variables });
    const known = validDocuments.get(query);
    if (known) return known;
    const document = parse(query, { maxTokens: MAX_TOKENS });
    const errors = validate(schema, document, [...specifiedRules, sizeLimits]);
    if (errors.length > 0) return errors.map((error) => withCode('GRAPHQL_VALIDATION_FAILED', error));
    validDocuments.set(query, document);
    return document;
  } catch (error) {
    return [withCode(error instanceof Refusal ? 'BAD_USER_INPUT' : 'GRAPHQL_PARSE_FAILED', error as GraphQLError)];
  }
}

/** Stops listening to a client that does not read its answers. If it never does, the keep-alive ping ends it. */
function holdBackIfUnread(socket: WebSocket, stream: Duplex): void {
  const check = (): void => {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.pause();
  };
  socket.on('message', check).on('ping', check);
  stream.on('drain', () => socket.resume());
}

/** A client can call an operation off and start another while the first still runs, so its own limit is not enough. */
function executeAtMost(limit: number): typeof execute {
  let running = 0;
  return async (args) => {
    if (running >= limit)
      return { errors: [new GraphQLError(BUSY, { originalError: Refusal.because('UNAVAILABLE', BUSY) })] };
    running++;
    try {
      return await execute(args);
    } finally {
      running--;
    }
  };
}

/** Answers GraphQL over WebSocket, and closes a socket as soon as its key or session ends. */
export function createSocketHandler(docket: Docket): WebsocketHandler {
  const contexts = new Map<Socket, Context>();

  function identify({ extra, connectionParams }: Socket): Promise<Context> {
    const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
    return contextOf(docket, extra.request, typeof authorization === 'string' ? authorization : undefined);
  }

  async function recheck(socket: Socket, { actor }: Context): Promise<void> {
    const current = await identify(socket).catch((error: unknown) => (error instanceof Denied ? null : { actor }));
    if (current && credentialsOf(current.actor).join() === credentialsOf(actor).join()) return;
    contexts.delete(socket);
    socket.extra.socket.close(CloseCode.Forbidden, 'The key or session has ended');
  }

  function recheckWhere(affected: (actor: Actor) => unknown): void {
    for (const [socket, context] of contexts) if (affected(context.actor)) void recheck(socket, context);
  }

  docket.changes.on(ACCESS_TOPIC, (ids) =>
    recheckWhere((actor) => !ids || credentialsOf(actor).some((id) => id && ids.includes(id))),
  );
  setInterval(() => recheckWhere(({ filer }) => filer), RECHECK_MS).unref();
  setInterval(() => recheckWhere(({ session }) => session && session.expiresAt <= new Date()), 1000).unref();

  const speakGraphQL: WebsocketHandler = makeHandler({
    isProd: true,
    execute: executeAtMost(docket.settings.server.maxConcurrentRequests),
    async onConnect(socket) {
      try {
        const context = await identify(socket);
        if (socket.extra.socket.readyState === socket.extra.socket.OPEN) contexts.set(socket, context);
        openSockets.set(contexts.size);
        // Its key may have been revoked while it was being read.
        void recheck(socket, context);
        return true;
      } catch (error) {
        if (!(error instanceof Denied)) socket.extra.socket.close(TRY_AGAIN_LATER, 'Try again later');
        return false;
      }
    },
    onClose(socket) {
      contexts.delete(socket);
      openSockets.set(contexts.size);
    },
    onSubscribe(socket, _id, { query, operationName, variables }) {
      const contextValue = contexts.get(socket);
      if (!contextValue)
        return [new GraphQLError('The key or session has ended', { extensions: { code: 'UNAUTHENTICATED' } })];
      if (Object.keys(socket.subscriptions).length > MAX_SUBSCRIPTIONS_PER_SOCKET) {
        return [new GraphQLError(`A socket may have ${MAX_SUBSCRIPTIONS_PER_SOCKET} operations open at once`)];
      }
      const document = readDocument(query, variables);
      return Array.isArray(document)
        ? document
        : { schema, document, operationName, variableValues: variables, contextValue };
    },
    onNext: (socket, _id, _payload, _args, { data, errors }) => ({
      data,
      errors: errors && logAndMask(errors, socket.extra.request.ownLog),
    }),
    onError: (socket, _id, _payload, errors) => logAndMask(errors, socket.extra.request.ownLog),
  });

  return function (socket, request) {
    holdBackIfUnread(socket, request.socket);
    return speakGraphQL.call(this, socket, request);
  };
}
