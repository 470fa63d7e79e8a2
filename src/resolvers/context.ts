import type { Actor } from '../domain/access/actor.js';
import type { Docket } from '../domain/docket.js';
import type { JsonText } from '../support/json-text.js';
import type { RequestLog } from '../support/log.js';

export interface Context {
  docket: Docket;
  actor: Actor;
  /** For rate limits on anonymous callers. */
  clientAddress: string;
  log: RequestLog;
  /** The text that an object was sent as, if it is one whole variable of an HTTP body. */
  sourceOf?: (variable: unknown) => JsonText | undefined;
}
