import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { NotifyError } from './errors.js';

export interface Credentials {
  serviceId: string;
  secret: string;
}

const CLOCK_TOLERANCE_SECONDS = 30;
const claims = z.object({ iss: z.string(), iat: z.number() });

const forbidden = (message: string): NotifyError => new NotifyError(403, 'AuthError', message);

/** Checks a request's HS256 token as Notify does. */
export function authenticate(header: string | undefined, key: Credentials, nowMs: number): void {
  if (!header?.startsWith('Bearer ')) {
    const lack = header ? 'bearer scheme must be used' : 'token must be provided';
    throw new NotifyError(401, 'AuthError', `Unauthorized: authentication ${lack}`);
  }
  const [head, payload = '', signature] = header.slice('Bearer '.length).split('.');
  const { iss, iat } = readClaims(payload);
  if (iss !== key.serviceId) throw forbidden('Invalid token: service not found');
  const expected = createHmac('sha256', key.secret).update(`${head}.${payload}`).digest('base64url');
  if (signature !== expected) throw forbidden('Invalid token: API key not found');
  if (Math.abs(nowMs / 1000 - iat) > CLOCK_TOLERANCE_SECONDS) {
    throw forbidden('Error: Your system clock must be accurate to within 30 seconds');
  }
}

function readClaims(payload: string): z.infer<typeof claims> {
  try {
    return claims.parse(JSON.parse(Buffer.from(payload, 'base64url').toString()));
  } catch {
    throw forbidden('Invalid token: signature, api token is not valid');
  }
}
