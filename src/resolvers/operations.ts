import { DateTime } from 'luxon';
import { Arg, Ctx, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Change } from '../db/subscriber.js';
import { Allow } from '../schema/allow.js';
import {
  Backlog,
  Concern,
  ConnectionStatus,
  Schedule,
  ScheduleChange,
  SchedulePayload,
  SearchHit,
  Throughput,
} from '../schema/operations.js';
import type { Context } from './context.js';
import { Follow } from './follow.js';

@Resolver()
export class OperationsResolver {
  @Allow('OPERATIONS_READ')
  @Query(() => [Concern], { description: 'What needs a person, oldest first.' })
  concerns(@Ctx() { docket }: Context): Promise<Concern[]> {
    return docket.operations.concerns();
  }

  @Allow('OPERATIONS_READ')
  @Query(() => [Backlog], { description: 'Work that is waiting.' })
  backlogs(@Ctx() { docket }: Context): Promise<Backlog[]> {
    return docket.operations.backlogs();
  }

  @Allow('OPERATIONS_READ')
  @Query(() => [Throughput], { description: 'Work finished in this hour and the 23 before it.' })
  throughput(@Ctx() { docket }: Context): Promise<Throughput[]> {
    return docket.operations.throughput(DateTime.utc().startOf('hour').minus({ hours: 23 }).toJSDate());
  }

  @Allow('OPERATIONS_READ')
  @Query(() => [ConnectionStatus], { description: 'Tries each outside service now, for 5 s at most.' })
  connections(@Ctx() { docket }: Context): Promise<ConnectionStatus[]> {
    return docket.operations.connections();
  }

  @Allow('OPERATIONS_READ')
  @Query(() => [SearchHit], {
    description: 'Finds a reference, company, action id or file name, among what the caller may read.',
  })
  search(@Arg('text', () => String) text: string, @Ctx() { docket, actor }: Context): Promise<SearchHit[]> {
    return docket.operations.search(text, actor);
  }

  @Allow('OPERATIONS_READ')
  @Query(() => [Schedule], { description: 'By name. Empty until a worker has started.' })
  schedules(@Ctx() { docket }: Context): Promise<Schedule[]> {
    return docket.operations.schedules.list();
  }

  @Allow('SCHEDULES_MANAGE')
  @Mutation(() => SchedulePayload, { description: 'A run under way finishes; no other starts.' })
  async schedulePause(@Arg('name', () => String) name: string, @Ctx() { docket }: Context): Promise<SchedulePayload> {
    return { schedule: await docket.operations.schedules.setPaused(name, true) };
  }

  @Allow('SCHEDULES_MANAGE')
  @Mutation(() => SchedulePayload, { description: 'A run missed during the pause is made up.' })
  async scheduleResume(@Arg('name', () => String) name: string, @Ctx() { docket }: Context): Promise<SchedulePayload> {
    return { schedule: await docket.operations.schedules.setPaused(name, false) };
  }

  @Allow('SCHEDULES_MANAGE')
  @Mutation(() => SchedulePayload, { description: 'Runs it once, even if paused. Returns at once.' })
  async scheduleRun(@Arg('name', () => String) name: string, @Ctx() { docket }: Context): Promise<SchedulePayload> {
    return { schedule: await docket.operations.schedules.requestRun(name) };
  }

  @Allow('OPERATIONS_READ')
  @Follow(
    () => ScheduleChange,
    ({ docket }) => docket.operations.schedules.follower.follow(),
    'Pauses, failures, recoveries and cron runs; not each turn of a frequent poll.',
  )
  scheduleChanged(@Root() change: Change<Schedule>): Change<Schedule> {
    return change;
  }
}
