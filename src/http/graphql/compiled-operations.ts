import type { ApolloServerPlugin } from '@apollo/server';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { compileQuery, isCompiledQuery, type CompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache/raw';
import type { Context } from '../../resolvers/context.js';

interface Accepted {
  document: DocumentNode;
  runs: number;
  compiled?: CompiledQuery;
}

export interface GraphQLBody {
  query?: unknown;
  operationName?: unknown;
  variables?: unknown;
}

/** Compiling costs several runs, so it is kept for operations that recur. */
const RUNS_BEFORE_COMPILING = 3;
/** Fragments are inlined when compiling, so a short operation that nests many can be huge. */
const MAX_FRAGMENTS = 6;

/**
 * Operations that Apollo has parsed, validated and run several times, compiled so that later requests skip its pipeline.
 * They run the same guarded resolvers. Anything unusual about a request is left to Apollo.
 */
export class CompiledOperations {
  private readonly accepted = new LRUCache<string, Map<string | null, Accepted>>({
    max: 500,
    maxSize: 500_000,
    sizeCalculation: (_, query) => query.length,
  });

  readonly plugin: ApolloServerPlugin<Context> = {
    requestDidStart: async () => ({
      didResolveOperation: async ({ source, document, operation, request }) => {
        if (operation && operation.operation !== 'subscription')
          this.note(source, request.operationName ?? null, document);
      },
    }),
  };

  constructor(private readonly schema: GraphQLSchema) {}

  find({
    query,
    operationName,
    variables,
  }: GraphQLBody): ((context: Context) => Promise<ExecutionResult> | ExecutionResult) | undefined {
    if (typeof query !== 'string' || (variables != null && (typeof variables !== 'object' || Array.isArray(variables))))
      return;
    const compiled = this.accepted.get(query)?.get((operationName as string | null | undefined) ?? null)?.compiled;
    return (
      compiled && ((context) => compiled.query(undefined, context, variables as Record<string, unknown> | undefined))
    );
  }

  private note(query: string, operationName: string | null, document: DocumentNode): void {
    const operations = this.accepted.get(query) ?? new Map<string | null, Accepted>();
    const accepted = operations.get(operationName) ?? { document, runs: 0 };
    this.accepted.set(query, operations.set(operationName, accepted));
    const fragments = document.definitions.filter(({ kind }) => kind === 'FragmentDefinition');
    if (++accepted.runs !== RUNS_BEFORE_COMPILING || fragments.length > MAX_FRAGMENTS) return;
    const compiled = compileQuery(this.schema, document, operationName ?? undefined);
    if (isCompiledQuery(compiled)) accepted.compiled = compiled;
  }
}
