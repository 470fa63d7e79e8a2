import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { badRequest, invalid, NotifyError } from './errors.js';

/** Placeholders are written `((name))`. */
export interface Template {
  subject: string;
  body: string;
}

export interface Email {
  id: string;
  reference: string | null;
  to: string;
  templateId: string;
  personalisation: Record<string, unknown>;
  /** The keys that the sender asked to have sanitised. */
  sanitised: string[];
  subject: string;
  body: string;
  status: string;
  acceptedAt: Date;
  completedAt: Date | null;
}

const MAX_BODY_BYTES = 2_000_000;
const PLACEHOLDER = /\(\(([^()]+)\)\)/g;

const problem =
  (field: string, fault: string) =>
  ({ input }: { input?: unknown }): string =>
    `${field} ${input === undefined ? 'is a required property' : fault}`;

const sendRequest = z.strictObject(
  {
    email_address: z.email({
      pattern: z.regexes.html5Email,
      error: problem('email_address', 'Not a valid email address'),
    }),
    template_id: z.guid({ error: problem('template_id', 'is not a valid UUID') }),
    personalisation: z.record(z.string(), z.unknown(), 'personalisation is not of type object').default({}),
    reference: z.string().max(1000, 'reference is too long').nullable().default(null),
    email_reply_to_id: z.guid('email_reply_to_id is not a valid UUID').optional(),
    one_click_unsubscribe_url: z.url().optional(),
    sanitise_content_for: z.array(z.string()).default([]),
  },
  'Additional properties are not allowed',
);

/** Checks and renders a send request. A template that is null does not exist. */
export function readEmail(json: string, templates: Map<string, Template | null>): Email {
  const { data, error } = sendRequest.safeParse(parseJson(json));
  if (error) throw invalid(error.issues[0]?.message ?? error.message);
  const { personalisation, sanitise_content_for: sanitised } = data;

  const known = templates.get(data.template_id);
  if (known === null) throw badRequest('Template not found');
  const values = { ...personalisation };
  for (const key of sanitised) values[key] = sanitise(values[key]);
  const { subject, body } = render(known ?? listing(Object.keys(values)), values);
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) {
    throw badRequest(`Your message is too long. Emails cannot be longer than ${MAX_BODY_BYTES} bytes.`);
  }
  return {
    id: randomUUID(),
    reference: data.reference,
    to: data.email_address,
    templateId: data.template_id,
    personalisation,
    sanitised,
    subject,
    body,
    status: 'created',
    acceptedAt: new Date(),
    completedAt: null,
  };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw badRequest('Invalid JSON supplied in POST data');
  }
}

/** Stands in for a template whose wording only the real Notify knows. */
function listing(keys: string[]): Template {
  return {
    subject: 'A message from Docket',
    body: keys.map((key) => `${key}: ((${key}))`).join('\n') || 'This message has no placeholders.',
  };
}

function render(template: Template, values: Record<string, unknown>): Template {
  const missing = new Set<string>();
  const fill = (text: string): string =>
    text.replaceAll(PLACEHOLDER, (_, key: string) => {
      const value = values[key] ?? null;
      if (value === null) missing.add(key);
      return typeof value === 'string' ? value : JSON.stringify(value);
    });
  const filled = { subject: fill(template.subject), body: fill(template.body) };
  if (missing.size > 0) throw badRequest(`Missing personalisation: ${[...missing].join(', ')}`);
  return filled;
}

/** Deletes URLs, splits bare domains and escapes Markdown. */
function sanitise(value: unknown): string {
  if (typeof value !== 'string') throw new NotifyError(500, 'Exception', 'Internal server error');
  return value
    .replaceAll(/https?:\/\/[^\s)]+/g, '')
    .replaceAll(/(?<=\w\.)(?=[a-z]{2})/gi, ' ')
    .replaceAll(/[\\`*_[\]()#^]/g, '\\$&');
}
