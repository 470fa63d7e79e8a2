import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { GraphQLError } from 'graphql';
import type { Docket } from '../../domain/docket.js';
import type { Context } from '../../resolvers/context.js';
import { schema } from '../../resolvers/index.js';
import { refuseDeepNesting } from '../../support/nesting.js';
import { stringifyWithRawJson } from '../../support/raw-json.js';
import { contextOf } from '../identity.js';
import { variableSources } from './body.js';
import { CompiledOperations, type GraphQLBody } from './compiled-operations.js';
import { MAX_TOKENS, sizeLimits } from './limits.js';
import { logAndMask, logFault, maskError } from './masking.js';

type Handler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

const JSON_TYPE = 'application/json; charset=utf-8';

const faultLogging: ApolloServerPlugin<Context> = {
  requestDidStart: () =>
    Promise.resolve({
      didEncounterErrors: ({ errors, contextValue }) => Promise.resolve(logFault(errors, contextValue.log)),
    }),
};

/** The media type that Apollo would answer with, for the Accept headers that clients really send. */
function answerType(accept = '*/*'): string | undefined {
  if (/^(\*\/\*|application\/json)\s*(,|$)/.test(accept)) return JSON_TYPE;
  if (/^application\/graphql-response\+json\s*(,|$)/.test(accept))
    return 'application/graphql-response+json; charset=utf-8';
}

/** Answers GraphQL over HTTP: through Apollo, or ahead of it once an operation is compiled. */
export async function createGraphQLHandler(server: FastifyInstance, docket: Docket): Promise<Handler> {
  const operations = new CompiledOperations(schema);
  const apollo = new ApolloServer<Context>({
    schema,
    introspection: true,
    persistedQueries: false,
    // Operations that recur are compiled, so Apollo's own cache would hold only those that never do.
    documentStore: null,
    stopOnTerminationSignals: false,
    includeStacktraceInErrorResponses: false,
    parseOptions: { maxTokens: MAX_TOKENS },
    validationRules: [sizeLimits],
    formatError: (_, error) => maskError(error as GraphQLError),
    stringifyResult: stringifyWithRawJson,
    logger: docket.log,
    plugins: [
      operations.plugin,
      faultLogging,
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();
  server.addHook('onClose', () => apollo.stop());

  return async (request, reply) => {
    const context = await contextOf(docket, request);
    refuseDeepNesting(request.body, request.bodyText);
    context.sourceOf = variableSources(request);
    void reply.header('cache-control', 'no-store');
    const type = answerType(request.headers.accept);
    const result = type && request.body ? await operations.find(request.body as GraphQLBody)?.(context) : undefined;
    // No data means that the variables were refused and nothing ran: Apollo words that error.
    if (type && result?.data !== undefined) {
      void reply.header('content-type', type);
      return stringifyWithRawJson({
        errors: result.errors && logAndMask(result.errors, context.log),
        data: result.data,
      });
    }
    return fastifyApolloHandler(apollo, { context: async () => context }).call(server, request, reply);
  };
}
