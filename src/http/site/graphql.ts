import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { execute, parse } from 'graphql';
import type { Context } from '../../resolvers/context.js';
import { schema } from '../../resolvers/index.js';
import { logFault, maskError } from '../graphql/masking.js';
import type { graphql as generated } from './generated/gql.js';

/** Parses an operation. `npm run generate` checks it against the schema, and gives it its types. */
export const graphql = parse as unknown as typeof generated;

const STATUSES: Record<string, number> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
  NOT_CONFIGURED: 503,
};

/** A top-level error, as any other client would get it. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  get status(): number {
    return STATUSES[this.code] ?? 500;
  }
}

/** The site's only way to data. It skips HTTP, but runs the same guarded resolvers with the visitor's permissions. */
export async function runOperation<Data, Variables>(
  context: Context,
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
): Promise<Data> {
  const variableValues = variables as Record<string, unknown>;
  const { data, errors } = await execute({ schema, document, variableValues, contextValue: context });
  if (!errors?.[0]) return data as Data;
  logFault(errors, context.log);
  const { message, extensions } = maskError(errors[0]);
  throw new ApiError(String(extensions?.code), message);
}
