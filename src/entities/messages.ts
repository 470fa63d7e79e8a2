import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export enum MessageKind {
  CONFIRMATION = 'CONFIRMATION',
  BULK = 'BULK',
}

export enum MessageStatus {
  PENDING = 'PENDING',
  HELD = 'HELD',
  SENT = 'SENT',
  DELIVERED = 'DELIVERED',
  FAILED = 'FAILED',
  CANCELLED = 'CANCELLED',
}

export enum MessageSourceType {
  REPORT = 'REPORT',
  ACTION = 'ACTION',
}

export enum MessagePauseCause {
  ADMIN = 'ADMIN',
  MISCONFIGURATION = 'MISCONFIGURATION',
  DAILY_LIMIT = 'DAILY_LIMIT',
}

export const MessageEntity = defineEntity({
  name: 'Message',
  tableName: 'messages',
  properties: {
    id: p.uuid().primary(),
    position: p.bigint('number').generated('identity'),
    kind: p.text().$type<`${MessageKind}`>(),
    status: p.text().$type<`${MessageStatus}`>(),
    sourceType: p.text().$type<`${MessageSourceType}`>(),
    sourceId: p.text(),
    templateId: p.text().nullable(),
    owner: p.text().nullable(),
    reason: p.text().nullable(),
    createdAt: p.datetime(),
    dueAt: p.datetime().nullable(),
    doubtSince: p.datetime().nullable(),
    cancelReason: p.text().nullable(),
    notifyId: p.uuid().nullable(),
    sentAt: p.datetime().nullable(),
    finishedAt: p.datetime().nullable(),
    purgedAt: p.datetime().nullable(),
  },
});

export const MessagePauseEntity = defineEntity({
  name: 'MessagePause',
  tableName: 'message_pauses',
  properties: {
    id: p.uuid().primary(),
    cause: p.text().$type<`${MessagePauseCause}`>(),
    templateId: p.text().nullable(),
    reason: p.text(),
    since: p.datetime(),
    probeAt: p.datetime().nullable(),
  },
});
export type MessagePauseRow = InferEntity<typeof MessagePauseEntity>;
