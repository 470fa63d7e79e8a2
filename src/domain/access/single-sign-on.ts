import type { OpenIdSettings } from '../../config/access.js';
import { OpenIdProvider, type Claims, type SignInChecks } from '../../gateways/openid.js';
import { Role } from './permissions.js';
import type { SessionCookie, StaffSessions } from './staff-sessions.js';

export const SIGN_IN_PATH = '/admin/oidc';
export const SIGN_IN_CALLBACK_PATH = `${SIGN_IN_PATH}/callback`;

/** A claim is found by its whole name, which may be a URL, or else by a path such as realm_access.roles. */
const claimAt = (claims: Claims, name: string): unknown =>
  claims[name] ?? name.split('.').reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);

/** The highest role that the claims grant. */
export function roleOf(claims: Claims, { roleClaim, roleValues }: OpenIdSettings): Role | undefined {
  const held = [claimAt(claims, roleClaim)].flat();
  return [Role.ADMIN, Role.OPERATOR, Role.VIEWER].find((role) =>
    roleValues[role].some((value) => held.includes(value)),
  );
}

const nameOf = ({ name, preferred_username, email }: Claims): string | undefined =>
  [name, preferred_username, email].find((value): value is string => typeof value === 'string' && value !== '');

/** Staff sign-in through the organisation's OpenID Connect provider. */
export class SingleSignOn {
  readonly url: string;
  private readonly provider: OpenIdProvider;

  constructor(
    private readonly settings: OpenIdSettings,
    publicUrl: string,
    private readonly sessions: StaffSessions,
  ) {
    this.url = publicUrl + SIGN_IN_PATH;
    this.provider = new OpenIdProvider(settings, publicUrl + SIGN_IN_CALLBACK_PATH);
  }

  begin(): Promise<{ url: string; checks: SignInChecks }> {
    return this.provider.begin();
  }

  async finish(answer: URL, checks: SignInChecks): Promise<SessionCookie> {
    const isEnough = (claims: Claims): boolean => Boolean(roleOf(claims, this.settings) && nameOf(claims));
    const claims = await this.provider.finish(answer, checks, isEnough);
    const name = nameOf(claims) ?? claims.sub;
    return this.sessions.open({ subject: claims.sub, name, role: roleOf(claims, this.settings) });
  }
}
