import { getNamedType, isEnumType, isRequiredArgument, type GraphQLArgument } from 'graphql';
import {
  documentFor,
  fieldsOf,
  findIds,
  isPaged,
  requiredArgs,
  sampleOf,
  schema,
} from '../../test/operations/every-field.js';
import type { TestDocket } from '../../test/support/docket.js';
import type { Operation } from './operation.js';

function valuesOf(arg: GraphQLArgument, sample: () => unknown): unknown[] {
  const type = getNamedType(arg.type);
  if (isEnumType(type)) return type.getValues().map(({ name }) => name);
  return type.name === 'Boolean' ? [true, false] : [sample()];
}

/** Each query with every field, then with each value of each filter, alone and in pairs. */
export async function* queries(docket: TestDocket): AsyncIterable<Operation> {
  const ids = await findIds(docket);
  for (const field of fieldsOf(schema.getQueryType())) {
    const query = (filter: object, selection?: string): Operation => {
      const args = { ...requiredArgs(field, ids), ...(isPaged(field) && { first: 100 }), ...filter };
      const given = Object.entries(filter).map(([name, value]) =>
        /^[A-Z_]+$|^true$|^false$/.test(value) ? `${name}: ${value}` : name,
      );
      return {
        name: `query ${field.name}${given.length > 0 ? `(${given.join(', ')})` : ''}`,
        run: () => docket.query(documentFor('query', field, args, selection), args),
      };
    };
    yield query({});

    const filters = field.args
      .filter((arg) => !isRequiredArgument(arg) && !['first', 'after'].includes(arg.name))
      .map((arg) => valuesOf(arg, () => sampleOf(field, arg, ids)).map((value) => ({ [arg.name]: value })));
    const selection = isPaged(field) ? '{ totalCount nodes { __typename } }' : undefined;
    for (const [index, values] of filters.entries()) {
      for (const one of values) {
        for (const other of [{}, ...filters.slice(index + 1).flat()]) yield query({ ...one, ...other }, selection);
      }
    }
  }
}

/** One that follows an item answers at once. Any other is timed until it is in place. */
export async function* subscriptions(docket: TestDocket): AsyncIterable<Operation> {
  const ids = await findIds(docket);
  for (const field of fieldsOf(schema.getSubscriptionType())) {
    const args = Object.fromEntries(field.args.map((arg) => [arg.name, sampleOf(field, arg, ids)]));
    const run = async (): Promise<void> => {
      const subscription = await docket.subscribe(documentFor('subscription', field, args), args);
      if (field.args.length > 0) await subscription.next();
      await subscription.close();
    };
    yield { name: `subscription ${field.name}`, run };
  }
}
