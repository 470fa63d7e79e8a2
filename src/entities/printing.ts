import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export enum PrintRequestStatus {
  WAITING = 'WAITING',
  HELD = 'HELD',
  CANCELLED = 'CANCELLED',
  EXPORTED = 'EXPORTED',
}

export enum ExportJobStatus {
  QUEUED = 'QUEUED',
  RENDERING = 'RENDERING',
  SENDING = 'SENDING',
  SUCCEEDED = 'SUCCEEDED',
  FAILED = 'FAILED',
}

export enum ExportFileStatus {
  RENDERING = 'RENDERING',
  QUEUED = 'QUEUED',
  SENDING = 'SENDING',
  SUCCEEDED = 'SUCCEEDED',
  FAILED = 'FAILED',
  UNCERTAIN = 'UNCERTAIN',
}

/** Read-only: a view of a request and its state, without personal data. */
export const PrintRequestEntity = defineEntity({
  name: 'PrintRequest',
  tableName: 'print_letters',
  readonly: true,
  properties: {
    id: p.bigint('number').primary(),
    actionId: p.uuid(),
    actionType: p.text().nullable(),
    reference: p.text().nullable(),
    status: p.enum(() => PrintRequestStatus),
    holdReason: p.text().nullable(),
    fileId: p.uuid().nullable(),
    receivedAt: p.datetime(),
    changedAt: p.datetime(),
  },
});
export type PrintRequestRow = InferEntity<typeof PrintRequestEntity>;

export const ExportJobEntity = defineEntity({
  name: 'ExportJob',
  tableName: 'export_jobs',
  properties: {
    id: p.uuid().primary(),
    position: p.bigint('number'),
    status: p.enum(() => ExportJobStatus),
    rowsTotal: p.integer(),
    rowsDone: p.integer(),
    rowsHeld: p.integer(),
    createdAt: p.datetime(),
    finishedAt: p.datetime().nullable(),
  },
});
export type ExportJobRow = InferEntity<typeof ExportJobEntity>;

export const ExportFileEntity = defineEntity({
  name: 'ExportFile',
  tableName: 'export_files',
  properties: {
    id: p.uuid().primary(),
    position: p.bigint('number'),
    jobId: p.uuid(),
    name: p.text(),
    status: p.enum(() => ExportFileStatus),
    templateName: p.text(),
    templateVersion: p.integer(),
    rowCount: p.integer(),
    sizeBytes: p.bigint('number').nullable(),
    sha256: p.text().nullable().fieldName('sha256'),
    manifest: p.text().nullable(),
    lastError: p.text().nullable(),
    reported: p.boolean(),
    createdAt: p.datetime(),
    sentAt: p.datetime().nullable(),
    dueAt: p.datetime().nullable(),
  },
});
export type ExportFileRow = InferEntity<typeof ExportFileEntity>;

export const TemplateVersionEntity = defineEntity({
  name: 'TemplateVersion',
  tableName: 'print_template_versions',
  properties: {
    name: p.text().primary(),
    version: p.integer().primary(),
    content: p.text(),
    header: p.text().nullable(),
    separator: p.text(),
    savedAt: p.datetime(),
    savedBy: p.text(),
  },
});
export type TemplateVersionRow = InferEntity<typeof TemplateVersionEntity>;

export const TemplateMappingEntity = defineEntity({
  name: 'TemplateMapping',
  tableName: 'print_mappings',
  properties: {
    actionType: p.text().primary(),
    templateName: p.text(),
    fileNamePrefix: p.text(),
    updatedAt: p.datetime(),
  },
});
export type TemplateMappingRow = InferEntity<typeof TemplateMappingEntity>;
