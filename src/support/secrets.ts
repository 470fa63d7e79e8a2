import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export const createSecret = (): string => randomBytes(32).toString('base64url');

/** Docket's own secrets are long and random, so they need no slow, salted hash. */
export const hashSecret = (secret: string): string => hash('sha256', secret);

export const isSameSecret = (given: string, expected: string): boolean =>
  timingSafeEqual(Buffer.from(hashSecret(given)), Buffer.from(hashSecret(expected)));
