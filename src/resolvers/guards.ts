import {
  defaultFieldResolver,
  getNamedType,
  isEnumType,
  isObjectType,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
} from 'graphql';
import { demand } from '../domain/access/actor.js';
import type { Permission } from '../domain/access/permissions.js';
import { Refusal, type Problem } from '../support/errors.js';
import type { Context } from './context.js';

type Field = GraphQLField<unknown, Context>;
type Resolve = GraphQLFieldResolver<unknown, Context, Record<string, unknown>>;
type Answer = { userErrors?: Problem[] } & Record<string, unknown>;

const withPermission =
  (permissions: Permission[], resolve: Resolve): Resolve =>
  (root, args, context, info) => {
    demand(context.actor, ...permissions);
    return resolve(root, args, context, info);
  };

const withUserErrors =
  (resolve: Resolve): Resolve =>
  async (...call) => {
    try {
      return Object.assign({ userErrors: [] }, await resolve(...call));
    } catch (error) {
      if (error instanceof Refusal) return { userErrors: error.problems };
      throw error;
    }
  };

/** Arguments that say what was acted on and cannot hold personal data. */
const isSubject = ({ name, type }: Field['args'][number]): boolean =>
  ['ID', 'Boolean', 'Int'].includes(getNamedType(type).name) ||
  isEnumType(getNamedType(type)) ||
  ['name', 'actionType', 'table'].includes(name);

const idOfNewItem = (answer: Answer | undefined): string | undefined =>
  Object.values(answer ?? {})
    .map((item) => (item as { id?: string | number } | null)?.id?.toString())
    .find(Boolean);

function withAudit(field: Field, resolve: Resolve): Resolve {
  const subjects = field.args.filter(isSubject).map(({ name }) => name);
  return (root, args, context, info) => {
    const subject = subjects.flatMap((name) => (args[name] == null ? [] : `${name}: ${[args[name]].flat().join(' ')}`));
    const work = async (): Promise<Answer> => (await resolve(root, args, context, info)) as Answer;
    return context.docket.access.audit.record(context.actor, field.name, subject.join(', ') || null, work, idOfNewItem);
  };
}

/** Everyday traffic is left out of the log, but the same change by a member of staff is an administrative one. */
function withAuditOfStaff(field: Field, resolve: Resolve): Resolve {
  const audited = withAudit(field, resolve);
  return (root, args, context, info) => (context.actor.kind === 'staff' ? audited : resolve)(root, args, context, info);
}

function guard(field: Field, isMutation: boolean): void {
  const { access, routine } = field.extensions as { access?: Permission[] | 'public'; routine?: boolean };
  if (isMutation) {
    const resolve = field.resolve ?? defaultFieldResolver;
    field.resolve = withUserErrors((routine ? withAuditOfStaff : withAudit)(field, resolve));
  }
  if (!Array.isArray(access)) return;
  field.resolve = withPermission(access, field.resolve ?? defaultFieldResolver);
  field.subscribe &&= withPermission(access, field.subscribe);
  field.description = [field.description, `Needs ${access.join(' or ')}.`].filter(Boolean).join(' ');
}

/**
 * Adds permission checks, the audit log and userErrors to the fields that need them, and to no others.
 * A TypeGraphQL middleware would run for every field of every row.
 */
export function guardSchema(schema: GraphQLSchema): GraphQLSchema {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const field of Object.values(type.getFields())) {
      if (roots.includes(type) && !field.extensions.access) {
        throw new Error(`${type.name}.${field.name} declares no permission: add @Allow or @Public`);
      }
      guard(field as Field, type === schema.getMutationType());
    }
  }
  return schema;
}
