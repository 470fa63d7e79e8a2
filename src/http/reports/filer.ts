import type { Filer } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';

export const FILER_COOKIE = 'docket_filer';

export async function identifyFiler(
  { reports }: Docket,
  cookies: Record<string, string | undefined>,
): Promise<Filer | undefined> {
  const secret = cookies[FILER_COOKIE];
  return secret ? reports.signIn?.identify(secret) : undefined;
}
