import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const ScheduleEntity = defineEntity({
  name: 'Schedule',
  tableName: 'schedules',
  properties: {
    name: p.text().primary(),
    description: p.text(),
    timing: p.text(),
    irreversible: p.boolean(),
    paused: p.boolean(),
    runRequested: p.boolean(),
    nextRunAt: p.datetime(),
    lastStartedAt: p.datetime().nullable(),
    lastSucceededAt: p.datetime().nullable(),
    lastError: p.text().nullable(),
  },
});
export type ScheduleRow = InferEntity<typeof ScheduleEntity>;
