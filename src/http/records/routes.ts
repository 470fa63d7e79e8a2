import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest, HTTPMethods, onRequestHookHandler } from 'fastify';
import { demand, systemActor, type Actor } from '../../domain/access/actor.js';
import type { Permission } from '../../domain/access/permissions.js';
import type { Docket } from '../../domain/docket.js';
import type { RecordFilter } from '../../domain/records/record-filter.js';
import type { SavedRecord } from '../../domain/records/saved-record.js';
import { ALWAYS_RETURNED, type Table } from '../../domain/records/table.js';
import type { RuleRequest } from '../../domain/retention/index.js';
import { Denied, ProblemCode, Refusal } from '../../support/errors.js';
import { bearerToken } from '../identity.js';
import { answerInParts } from '../streaming.js';
import { HttpError, refusalAs500 } from './error-pages.js';
import { readBody, readLookupValue, writeRows } from './wire.js';

type Query = Partial<
  Record<'timestamp' | 'from' | 'to' | 'withValue' | 'selectableProps' | 'count', string | string[]>
>;
type Request = FastifyRequest<{ Params: { key: string; value: string } & RuleRequest; Querystring: Query }> & {
  actor: Actor;
};
type Handler = (request: Request, reply: FastifyReply) => Promise<unknown>;

const JSON_TYPE = 'application/json; charset=utf-8';
const openActor = systemActor('REST without a key');

/** Runs before the body is read, so that a stranger cannot make Docket hold one. */
function authenticate({ settings, access }: Docket, { headers }: FastifyRequest): Actor | Promise<Actor> {
  // This port serves no pages, so a browser that names an origin is on another site.
  if (headers.origin) throw new Denied('FORBIDDEN', "Saved records are for a form's server, not for a browser");
  if (settings.records.open) return openActor;
  const secret = bearerToken(headers.authorization);
  if (!secret) throw new Denied('UNAUTHENTICATED', 'Send a key as "Authorization: Bearer <key>"');
  return access.keys.identify(secret);
}

const text = (value?: string | string[]): string | undefined => value?.toString() || undefined;

function rangeOf({ timestamp, from, to }: Query): RecordFilter['range'] {
  const [column, start] = [text(timestamp), text(from)];
  return column && start ? { column, from: start, to: text(to) ?? 'now' } : undefined;
}

function rows(reply: FastifyReply, records: SavedRecord[] | SavedRecord | null): string {
  void reply.header('content-type', JSON_TYPE);
  return `[${writeRows(Array.isArray(records) ? records : records ? [records] : [])}]`;
}

export function addTableRoutes(server: FastifyInstance, docket: Docket, { name: table, lookups }: Table): void {
  const { reader, writer } = docket.records;

  function route(method: HTTPMethods, path: string, permissions: Permission[], handler: Handler): void {
    // Not an async function, which would add 2% to the time of a read.
    const onRequest: onRequestHookHandler = (request, _reply, done) => {
      const admit = (actor: Actor): void => {
        demand(actor, ...permissions);
        (request as Request).actor = actor;
        done();
      };
      const actor = authenticate(docket, request);
      if (actor instanceof Promise) actor.then(admit).catch(done);
      else admit(actor);
    };
    server.route({
      method,
      url: `/${table}${path}`,
      onRequest,
      handler: (request, reply) => handler(request as Request, reply).catch(refusalAs500),
    });
  }

  async function stream(
    actor: Actor,
    reply: FastifyReply,
    filter: RecordFilter,
    only?: string[],
  ): Promise<string | Readable> {
    const { first, rest } = await reader.all(actor, table, filter);
    const shown = (records: SavedRecord[]): SavedRecord[] =>
      only ? records.map((record) => record.showingOnly(only)) : records;
    if (!rest) return rows(reply, shown(first));
    async function* parts(chunks: AsyncIterable<SavedRecord[]>): AsyncIterable<string> {
      yield `[${writeRows(shown(first))}`;
      for await (const chunk of chunks) yield `,${writeRows(shown(chunk))}`;
      yield ']';
    }
    void reply.header('content-type', JSON_TYPE);
    return answerInParts(reply, parts(rest));
  }

  route('GET', '/:key', ['RECORDS_READ'], async ({ actor, params }, reply) =>
    rows(reply, await reader.get(actor, table, params.key)),
  );

  for (const column of new Set(lookups)) {
    route('GET', `/${column}/:value`, ['RECORDS_READ'], ({ actor, params }, reply) =>
      stream(actor, reply, { where: { column, value: readLookupValue(column, params.value) } }),
    );
  }

  route('POST', '', ['RECORDS_WRITE'], async ({ actor, body }, reply) =>
    rows(reply, await writer.create(actor, table, readBody(body, true))),
  );

  route('PATCH', '/:key', ['RECORDS_WRITE'], async ({ actor, params, body }, reply) => {
    const [values = new Map()] = readBody(body, false);
    return rows(reply, await writer.update(actor, table, params.key, values));
  });

  route('DELETE', '/:key', ['RECORDS_WRITE'], async ({ actor, params }) => {
    await writer.delete(actor, table, params.key);
    return 'OK';
  });

  route('GET', '/history', ['RECORDS_READ'], async ({ actor, query }, reply) => {
    const range = rangeOf(query);
    if (!range) return { status: 400, message: 'History needs "timestamp" (a column name) and "from" (a time)' };
    const chosen = text(query.selectableProps)
      ?.split(',')
      .map((column) => column.trim())
      .filter(Boolean);
    const only = chosen && !chosen.includes('*') ? [...ALWAYS_RETURNED, ...chosen] : undefined;
    if (only) await reader.checkColumns(actor, table, chosen ?? []);
    return stream(actor, reply, { range, withValue: text(query.withValue) }, only);
  });

  route('GET', '/metrics', ['RECORDS_READ', 'RETENTION_READ'], async ({ actor, query }) => {
    const withValue = query.count === '*' ? undefined : text(query.count);
    const count = await reader.count(actor, table, { range: rangeOf(query), withValue });
    const { tableSize, databaseName, databaseSize } = await reader.sizes(actor, table);
    return {
      table_name: table,
      table_size: tableSize,
      database_name: databaseName,
      database_size: databaseSize,
      row_count: String(count),
    };
  });

  route(
    'DELETE',
    '/clear/:filter/:anchor/older/:days/:period',
    ['RECORDS_WRITE', 'RETENTION_RUN'],
    async ({ actor, params }) => {
      const clear = (): ReturnType<typeof docket.retention.clear> => docket.retention.clear(actor, table, params);
      const run = await docket.access.audit
        .record(actor, 'recordsClear', `table: ${table}`, clear)
        .catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error;
          throw new HttpError(error.problems[0]?.code === ProblemCode.UNAVAILABLE ? 503 : 400, error.message);
        });
      const failure = run.outcomes[0]?.error;
      if (failure) throw new HttpError(500, `Some expired rows remain. ${failure}`);
      return 'OK';
    },
  );
}
