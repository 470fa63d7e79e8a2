import type { Email } from './email.js';

/** The JSON shapes in which Notify describes an e-mail. */

const templateOf = (email: Email, baseUrl: string): object => ({
  id: email.templateId,
  version: 1,
  uri: `${baseUrl}/v2/template/${email.templateId}/version/1`,
});

const progressOf = (email: Email): object => ({
  id: email.id,
  reference: email.reference,
  status: email.status,
  created_at: email.acceptedAt,
  sent_at: email.completedAt && email.acceptedAt,
  completed_at: email.completedAt,
});

export const asAccepted = (email: Email, baseUrl: string): object => ({
  id: email.id,
  reference: email.reference,
  uri: `${baseUrl}/v2/notifications/${email.id}`,
  scheduled_for: null,
  template: templateOf(email, baseUrl),
  content: { subject: email.subject, body: email.body, from_email: 'docket@notify.invalid' },
});

export const asNotification = (email: Email, baseUrl: string): object => ({
  ...progressOf(email),
  type: 'email',
  email_address: email.to,
  template: templateOf(email, baseUrl),
  subject: email.subject,
  body: email.body,
});

export const asReceipt = (email: Email): object => ({
  ...progressOf(email),
  to: email.to,
  notification_type: 'email',
  template_id: email.templateId,
  template_version: 1,
});
