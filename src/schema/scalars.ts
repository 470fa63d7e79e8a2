import 'reflect-metadata';
import { GraphQLError, GraphQLScalarType, Kind } from 'graphql';
import { GraphQLDateTime, GraphQLJSON } from 'graphql-scalars';
import { DateTime } from 'luxon';

/** Postgres has no year 0, and does not read the form that JavaScript gives to years past 9999. */
function storable(instant: Date): Date {
  if (instant.getUTCFullYear() >= 1 && instant.getUTCFullYear() <= 9999) return instant;
  throw new GraphQLError('A DateTime must fall in the years 1 to 9999');
}

export const DateTimeScalar = new GraphQLScalarType({
  ...GraphQLDateTime.toConfig(),
  description: 'An instant in ISO 8601. Input needs an offset; output is in UTC.',
  parseValue: (value) => storable(GraphQLDateTime.parseValue(value)),
  parseLiteral: (node) => storable(GraphQLDateTime.parseLiteral(node)),
  serialize: (value) => new Date(value as Date | string).toISOString(),
});

function parseDay(value: unknown): string {
  if (typeof value === 'string' && /^(?!0000)\d{4}-\d\d-\d\d$/.test(value) && DateTime.fromISO(value).isValid)
    return value;
  throw new GraphQLError('A Date must be a real calendar day, written YYYY-MM-DD');
}

/** A calendar day stays a string throughout, so no time zone can move it. */
export const DateScalar = new GraphQLScalarType({
  name: 'Date',
  description: 'A calendar day, written YYYY-MM-DD.',
  parseValue: parseDay,
  parseLiteral: (node) => parseDay(node.kind === Kind.STRING && node.value),
});

export const JsonScalar = new GraphQLScalarType({ ...GraphQLJSON.toConfig(), description: 'Any JSON value.' });
