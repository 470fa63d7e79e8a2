import {
  getNamedType,
  GraphQLError,
  isCompositeType,
  isUnionType,
  Kind,
  type ASTVisitor,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type SelectionNode,
  type SelectionSetNode,
  type ValidationContext,
} from 'graphql';
import { MAX_PAGE_SIZE } from '../../db/paging.js';

export const MAX_TOKENS = 2000;
export const MAX_SUBSCRIPTIONS_PER_SOCKET = 50;
const MAX_DEPTH = 12;
const MAX_COST = 25_000;
/** Each root field can run statements of its own, so aliases cannot multiply them without bound. */
const ROOT_FIELD_COST = 250;
const INTROSPECTION_COST = 5000;

interface Size {
  depth: number;
  /** The most objects that could be returned. */
  cost: number;
}

const NOTHING: Size = { depth: 0, cost: 0 };

/** A page size given as a variable counts as the largest, so that the verdict holds for any variables. */
function pageSize(node: FieldNode, field: GraphQLField<unknown, unknown>): number {
  const first = field.args.find(({ name }) => name === 'first');
  if (!first) return 1;
  const given = node.arguments?.find(({ name }) => name.value === 'first')?.value;
  const size = given
    ? given.kind === Kind.INT
      ? Number(given.value)
      : MAX_PAGE_SIZE
    : Number(first.defaultValue ?? MAX_PAGE_SIZE);
  return Math.min(Math.max(size, 1), MAX_PAGE_SIZE);
}

/** The validation rule that refuses operations which are too deep or could return too much. */
export function sizeLimits(context: ValidationContext): ASTVisitor {
  const schema = context.getSchema();
  const fragmentSizes = new Map<string, Size>();

  function sizeOfSet({ selections }: SelectionSetNode, type?: GraphQLNamedType | null): Size {
    const sizes = selections.map((selection) => sizeOf(selection, type));
    return {
      depth: Math.max(...sizes.map(({ depth }) => depth)),
      cost: sizes.reduce((sum, { cost }) => sum + cost, 0),
    };
  }

  function sizeOfFragment(name: string): Size {
    const fragment = context.getFragment(name);
    if (fragment && !fragmentSizes.has(name)) {
      // Another rule reports cycles; this one only has to end.
      fragmentSizes.set(name, NOTHING);
      fragmentSizes.set(name, sizeOfSet(fragment.selectionSet, schema.getType(fragment.typeCondition.name.value)));
    }
    return fragmentSizes.get(name) ?? NOTHING;
  }

  function sizeOf(node: SelectionNode, parent?: GraphQLNamedType | null): Size {
    if (node.kind === Kind.FRAGMENT_SPREAD) return sizeOfFragment(node.name.value);
    if (node.kind === Kind.INLINE_FRAGMENT) {
      return sizeOfSet(node.selectionSet, node.typeCondition ? schema.getType(node.typeCondition.name.value) : parent);
    }
    if (['__schema', '__type'].includes(node.name.value)) return { depth: 1, cost: INTROSPECTION_COST };
    const field = isCompositeType(parent) && !isUnionType(parent) ? parent.getFields()[node.name.value] : undefined;
    if (!field) return NOTHING;
    const isRoot = parent === schema.getQueryType() || parent === schema.getMutationType();
    const inner = node.selectionSet ? sizeOfSet(node.selectionSet, getNamedType(field.type)) : NOTHING;
    const own = isRoot ? ROOT_FIELD_COST : node.selectionSet || field.name === 'totalCount' ? 1 : 0;
    return { depth: inner.depth + 1, cost: own + pageSize(node, field) * inner.cost };
  }

  return {
    OperationDefinition(operation): void {
      const { depth, cost } = sizeOfSet(operation.selectionSet, schema.getRootType(operation.operation));
      const refuse = (message: string): void => context.reportError(new GraphQLError(message, { nodes: operation }));
      if (depth > MAX_DEPTH) refuse(`The operation is ${depth} levels deep, and the limit is ${MAX_DEPTH}`);
      if (cost > MAX_COST) refuse(`The operation costs ${cost}, and the limit is ${MAX_COST}: ask for smaller pages`);
    },
  };
}
