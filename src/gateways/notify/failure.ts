import { isAxiosError } from 'axios';
import { z } from 'zod';

/** Where the fault lies when a call to Notify fails. */
export type FailureKind =
  /** The request never left. */
  | 'unreachable'
  /** Notify may or may not have taken the request. */
  | 'doubtful'
  | 'rate-limit'
  | 'daily-limit'
  /** This recipient or this content will never be accepted. */
  | 'bad-message'
  | 'bad-template'
  /** The key, the base URL or the service's own settings. */
  | 'bad-service'
  /** A team-only key or a trial service may not write to this recipient. */
  | 'restricted-recipient'
  | 'clock'
  | 'unrecognised';

/** Safe to store and log, unlike an axios error, which holds the token and the recipient. */
export interface Failure {
  kind: FailureKind;
  text: string;
}

const MAX_TEXT_LENGTH = 500;
const NEVER_CONNECTED = new Set(['ENOTFOUND', 'EAI_AGAIN', 'ECONNREFUSED']);

const errorBody = z.object({
  errors: z.array(z.object({ error: z.string(), message: z.string() })),
});

/**
 * Only wording separates Notify's 400s. The first match wins, and a reply can list several
 * errors, so a fault in the set-up comes ahead of one that would fail the message.
 */
const BAD_REQUESTS: readonly (readonly [RegExp, FailureKind])[] = [
  [/^ValidationError: (?!email_address Not a valid|phone_number (?!is ))/m, 'bad-template'],
  [/Template not found|Template has been deleted|template is not suitable/i, 'bad-template'],
  [/Missing personalisation|does not exist in database/i, 'bad-template'],
  [/Service is not allowed to send|Invalid JSON supplied/i, 'bad-service'],
  [/Can(’t|'t|not) send to this recipient/i, 'restricted-recipient'],
  [/^(ValidationError|InvalidPhoneError):/m, 'bad-message'],
  [/Your message is (too long|empty)|Cannot send to international/i, 'bad-message'],
];

export function classify(error: unknown): Failure {
  if (!isAxiosError(error)) return { kind: 'doubtful', text: 'Notify’s reply was unreadable' };
  const { code = 'unknown error', response } = error;
  if (!response) {
    return NEVER_CONNECTED.has(code)
      ? { kind: 'unreachable', text: `Could not reach Notify (${code})` }
      : { kind: 'doubtful', text: `No reply from Notify (${code})` };
  }
  const lines = (errorBody.safeParse(response.data).data?.errors ?? []).map(
    ({ error: type, message }) => `${type}: ${message}`,
  );
  return {
    kind: kindOf(response.status, lines.join('\n')),
    text: `${response.status} ${lines.join('; ') || 'with no explanation'}`
      .replaceAll(/\S+@\S+/g, '[address]')
      .slice(0, MAX_TEXT_LENGTH),
  };
}

function kindOf(status: number, errors: string): FailureKind {
  // A success gets here only when its body was cut short.
  if (status < 300 || status === 408 || status >= 500) return 'doubtful';
  if (status === 429) return errors.includes('TooManyRequestsError') ? 'daily-limit' : 'rate-limit';
  if (status === 400) {
    return BAD_REQUESTS.find(([wording]) => wording.test(errors))?.[1] ?? 'unrecognised';
  }
  if (status === 413) return 'unrecognised';
  return errors.includes('system clock') ? 'clock' : 'bad-service';
}
