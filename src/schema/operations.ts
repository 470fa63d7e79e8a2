import { Field, ID, Int, ObjectType, registerEnumType } from 'type-graphql';
import { ConnectionState } from '../domain/operations/index.js';
import { changeOf } from './change.js';
import { Payload } from './payload.js';

registerEnumType(ConnectionState, {
  name: 'ConnectionState',
  valuesConfig: { OFF: { description: 'It has no settings.' } },
});

@ObjectType({ description: 'Something that needs a person.' })
export class Concern {
  @Field(() => String, { description: 'A stable name, such as HELD_LETTERS.' })
  kind!: string;

  @Field(() => String)
  summary!: string;

  @Field(() => Int)
  count!: number;

  @Field(() => Date, { nullable: true, description: 'When the oldest began to wait; null if that is not known.' })
  since!: Date | null;
}

@ObjectType()
export class Backlog {
  @Field(() => String)
  name!: string;

  @Field(() => Int)
  count!: number;

  @Field(() => Date, { nullable: true, description: 'Null when nothing waits.' })
  oldestAt!: Date | null;
}

@ObjectType()
class HourlyCount {
  @Field(() => Date)
  hour!: Date;

  @Field(() => Int)
  count!: number;
}

@ObjectType()
export class Throughput {
  @Field(() => String)
  name!: string;

  @Field(() => [HourlyCount], { description: 'Hours in which nothing finished may be left out.' })
  hours!: HourlyCount[];
}

@ObjectType()
export class ConnectionStatus {
  @Field(() => String)
  name!: string;

  @Field(() => ConnectionState)
  state!: ConnectionState;

  @Field(() => String, { nullable: true, description: 'What is wrong and what to check; null when it is up.' })
  detail!: string | null;
}

@ObjectType()
export class SearchHit {
  @Field(() => String, { description: 'The type that id belongs to, such as ExportFile.' })
  kind!: string;

  @Field(() => ID)
  id!: string;

  @Field(() => String)
  title!: string;
}

@ObjectType()
export class Schedule {
  @Field(() => String)
  name!: string;

  @Field(() => String)
  description!: string;

  @Field(() => String, { description: 'A cron expression in the configured time zone, or "every N s".' })
  timing!: string;

  @Field(() => Boolean, { description: 'It sends or deletes something.' })
  irreversible!: boolean;

  @Field(() => Boolean)
  paused!: boolean;

  @Field(() => Date)
  nextRunAt!: Date;

  @Field(() => Date, { nullable: true })
  lastStartedAt?: Date | null;

  @Field(() => Date, { nullable: true })
  lastSucceededAt?: Date | null;

  @Field(() => String, { nullable: true, description: 'Null if the last run succeeded.' })
  lastError?: string | null;
}

export const ScheduleChange = changeOf(Schedule, 'schedule');

@ObjectType()
export class SchedulePayload extends Payload {
  @Field(() => Schedule, { nullable: true })
  schedule?: Schedule | null;
}
