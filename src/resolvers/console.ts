import { Ctx, Query, Resolver, Root } from 'type-graphql';
import type { Change } from '../db/subscriber.js';
import { Allow, Public } from '../schema/allow.js';
import { Installation } from '../schema/installation.js';
import type { Context } from './context.js';
import { Follow } from './follow.js';

@Resolver()
export class ConsoleResolver {
  @Public()
  @Query(() => Installation)
  installation(@Ctx() { docket }: Context): Installation {
    return { timeZone: docket.settings.timeZone, staffSignInUrl: docket.access.singleSignOn?.url };
  }

  @Allow('OPERATIONS_READ')
  @Follow(
    () => Date,
    ({ docket }) => docket.operations.pulse.follow(),
    'When to read concerns, backlogs and throughput again: at most each second while anything changes, else every 30 s.',
  )
  overviewChanged(@Root() { item }: Change<Date>): Date | null {
    return item;
  }
}
