import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Context } from '../../resolvers/context.js';
import { membersOf, splitJson, type JsonText } from '../../support/json-text.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** On GraphQL routes only. */
    bodyText: string;
  }
}

/** The body, its variables, and the members of each. */
const LEVELS = 3;

/** JSON alone is read, and no page on another site can send that without asking first. */
export function acceptOnlyJson(server: FastifyInstance): void {
  // Saved answers may use any key, and bodies are never merged into other objects.
  const parse = server.getDefaultJsonParser('ignore', 'ignore');
  server.decorateRequest('bodyText', '');
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, text, done) => {
    request.bodyText = text;
    void parse(request, text, done);
  });
}

/** Few operations ask, so the body is split only when one does. */
export function variableSources({ body, bodyText }: FastifyRequest): Context['sourceOf'] {
  let sources: Map<unknown, JsonText> | undefined;
  return (variable) => (sources ??= readSources(body as { variables?: Variables }, bodyText)).get(variable);
}

type Variables = Record<string, unknown> | null;

function readSources({ variables }: { variables?: Variables }, bodyText: string): Map<unknown, JsonText> {
  const sources = new Map<unknown, JsonText>();
  const sent = membersOf(splitJson(bodyText, LEVELS)).get('variables');
  if (sent) for (const [name, source] of membersOf(sent)) sources.set(variables?.[name], source);
  return sources;
}
