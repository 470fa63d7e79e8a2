import 'reflect-metadata';
import { buildSchemaSync, type PubSub } from 'type-graphql';
import { DateTimeScalar } from '../schema/scalars.js';
import { AccessResolver } from './access.js';
import { ConsoleResolver } from './console.js';
import { guardSchema } from './guards.js';
import { messagesResolvers } from './messages/index.js';
import { OperationsResolver } from './operations.js';
import { plansResolvers } from './plans/index.js';
import { printingResolvers } from './printing/index.js';
import { recordsResolvers } from './records/index.js';
import { reportsResolvers } from './reports/index.js';
import { retentionResolvers } from './retention/index.js';
import { SafeguardsResolver } from './safeguards.js';

export const schema = guardSchema(
  buildSchemaSync({
    resolvers: [
      AccessResolver,
      OperationsResolver,
      ConsoleResolver,
      SafeguardsResolver,
      ...printingResolvers,
      ...recordsResolvers,
      ...retentionResolvers,
      ...messagesResolvers,
      ...reportsResolvers,
      ...plansResolvers,
    ],
    scalarsMap: [{ type: Date, scalar: DateTimeScalar }],
    // TypeGraphQL insists on one, but uses it only for subscriptions by topic, and Docket has none.
    pubSub: {} as PubSub,
  }),
);
