import type * as stored from '../../entities/messages.js';

export type MessageKind = `${stored.MessageKind}`;
export type MessageStatus = `${stored.MessageStatus}`;
export type MessageSourceType = `${stored.MessageSourceType}`;

export interface NewMessage {
  kind: MessageKind;
  source: { type: MessageSourceType; id: string };
  templateId: string | null;
  recipient: string | null;
  personalisation: Record<string, string>;
  /** Keys that hold users' text, in which Notify must not render Markdown or links. */
  untrustedKeys?: readonly string[];
  /** Who may watch it: a key's id, or a filer as `ownerFor` names them. */
  owner?: string | null;
  /** Holds the message until an admin corrects it. */
  holdReason?: string | null;
}

/** An e-mail's progress. It holds no personal data. */
export interface Message {
  id: string;
  kind: MessageKind;
  status: MessageStatus;
  sourceType: MessageSourceType;
  sourceId: string;
  templateId?: string | null;
  owner?: string | null;
  reason?: string | null;
  createdAt: Date;
  dueAt?: Date | null;
  doubtSince?: Date | null;
  cancelReason?: string | null;
  notifyId?: string | null;
  sentAt?: Date | null;
  finishedAt?: Date | null;
  purgedAt?: Date | null;
}

export const MESSAGE_COLUMNS = `id, kind, status, source_type as "sourceType", source_id as "sourceId",
  template_id as "templateId", owner, reason, created_at as "createdAt", due_at as "dueAt",
  doubt_since as "doubtSince", cancel_reason as "cancelReason", notify_id as "notifyId",
  sent_at as "sentAt", finished_at as "finishedAt", purged_at as "purgedAt"`;
