import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const ApiKeyEntity = defineEntity({
  name: 'ApiKey',
  tableName: 'api_keys',
  properties: {
    id: p.uuid().primary().defaultRaw('gen_random_uuid()'),
    position: p.bigint('number').generated('identity'),
    name: p.text(),
    secretHash: p.text(),
    permissions: p.array(),
    tables: p.array().nullable(),
    createdAt: p.datetime().defaultRaw('now()'),
    revokedAt: p.datetime().nullable(),
  },
});
export type ApiKeyRow = InferEntity<typeof ApiKeyEntity>;

export const StaffSessionEntity = defineEntity({
  name: 'StaffSession',
  tableName: 'staff_sessions',
  properties: {
    id: p.uuid().primary().defaultRaw('gen_random_uuid()'),
    secretHash: p.text(),
    subject: p.text(),
    name: p.text(),
    role: p.text(),
    expiresAt: p.datetime(),
  },
});

export const AuditEntryEntity = defineEntity({
  name: 'AuditEntry',
  tableName: 'audit_entries',
  properties: {
    id: p.bigint('number').primary(),
    at: p.datetime().defaultRaw('now()'),
    actorId: p.text(),
    actorName: p.text(),
    action: p.text(),
    subject: p.text().nullable(),
    outcome: p.text(),
  },
});
export type AuditEntryRow = InferEntity<typeof AuditEntryEntity>;
