import * as oauth from 'openid-client';
import { z } from 'zod';
import type { SignInSettings } from '../../config/reports.js';
import { Denied } from '../../support/errors.js';
import { unavailable } from './register.js';

export interface Tokens {
  access: string;
  refresh?: string;
  /** In milliseconds since the epoch. */
  expiresAt: number;
}

// Scopes name the live hosts, even in the sandbox.
const PROFILE_SCOPE = 'https://identity.company-information.service.gov.uk/user/profile.read';

/** Companies House's sign-in: plain OAuth 2, with no ID token. It throws Denied when it rejects a code or token. */
export class Identity {
  private readonly config: oauth.Configuration;

  constructor(private readonly settings: SignInSettings) {
    const { url, clientId, clientSecret, timeoutMs } = settings;
    const server = {
      issuer: url,
      authorization_endpoint: `${url}/oauth2/authorise`,
      token_endpoint: `${url}/oauth2/token`,
    };
    this.config = new oauth.Configuration(server, clientId, clientSecret);
    this.config.timeout = timeoutMs / 1000;
    if (url.startsWith('http:')) oauth.allowInsecureRequests(this.config);
  }

  authorisationUrl(companyNumber: string, state: string): string {
    const scope = `${PROFILE_SCOPE} ${this.scopeOf(companyNumber)}`;
    return oauth.buildAuthorizationUrl(this.config, { redirect_uri: this.settings.callbackUrl, scope, state }).href;
  }

  async exchange(code: string): Promise<Tokens> {
    // The client derives redirect_uri from this, so it must be the registered address, whatever a proxy made of it.
    const callback = new URL(this.settings.callbackUrl);
    callback.searchParams.set('code', code);
    return tokensOf(await translating(oauth.authorizationCodeGrant(this.config, callback)));
  }

  async refresh({ refresh }: Tokens): Promise<Tokens> {
    if (!refresh) throw rejected();
    const renewed = tokensOf(await translating(oauth.refreshTokenGrant(this.config, refresh)));
    return { ...renewed, refresh: renewed.refresh ?? refresh };
  }

  /** Whether the token was granted for exactly this company. */
  async covers(tokens: Tokens, companyNumber: string): Promise<boolean> {
    const { scope } = await this.read('/oauth2/verify', tokens, z.object({ scope: z.string() }));
    return scope.split(/\s+/).includes(this.scopeOf(companyNumber));
  }

  async emailOf(tokens: Tokens): Promise<string> {
    return (await this.read('/user/profile', tokens, z.object({ email: z.string().min(1) }))).email;
  }

  private scopeOf(companyNumber: string): string {
    return this.settings.companyScope.replace('{number}', companyNumber);
  }

  private async read<Body>(path: string, { access }: Tokens, shape: z.ZodType<Body>): Promise<Body> {
    const url = new URL(this.settings.url + path);
    const response = await translating(oauth.fetchProtectedResource(this.config, access, url, 'GET'));
    const body = shape.safeParse(await response.json().catch(() => null));
    if (isRejection(response.status)) throw rejected();
    if (!response.ok) throw unavailable(`answered with status ${response.status}`);
    if (!body.success) throw unavailable('gave an answer that cannot be read');
    return body.data;
  }
}

function tokensOf(response: oauth.TokenEndpointResponse): Tokens {
  const expiresAt = Date.now() + (response.expires_in ?? 3600) * 1000;
  return { access: response.access_token, refresh: response.refresh_token, expiresAt };
}

/** The client's own errors can hold tokens, so none is passed on. */
async function translating<Result>(request: Promise<Result>): Promise<Result> {
  try {
    return await request;
  } catch (error) {
    const { status, cause } = error as { status?: number; cause?: { status?: number } };
    throw isRejection(status ?? cause?.status) ? rejected() : unavailable('did not answer');
  }
}

function isRejection(status: number | undefined): boolean {
  return status === 400 || status === 401;
}

function rejected(): Denied {
  return new Denied('UNAUTHENTICATED', 'Companies House did not accept this sign-in. Sign in again');
}
