import { defineEntity, p, type InferEntity } from '@mikro-orm/core';

export const ReportCommentEntity = defineEntity({
  name: 'ReportComment',
  tableName: 'report_comments',
  properties: {
    id: p.integer().primary(),
    reportId: p.integer(),
    action: p.text(),
    comment: p.text().nullable(),
    author: p.text(),
    at: p.datetime(),
  },
});
export type ReportCommentRow = InferEntity<typeof ReportCommentEntity>;
