import * as openid from 'openid-client';
import type { OpenIdSettings } from '../config/access.js';

/** Ties the provider's answer to the browser that asked. */
export interface SignInChecks {
  state: string;
  nonce: string;
  verifier: string;
}

export type Claims = { sub: string } & Record<string, unknown>;

const DEADLINE_SECONDS = 10;

/** In the body where the provider allows it, since providers disagree on how Basic credentials are encoded. */
const sendSecret =
  (secret: string): openid.ClientAuth =>
  (provider, ...request) => {
    const inBody = provider.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (inBody ? openid.ClientSecretPost : openid.ClientSecretBasic)(secret)(provider, ...request);
  };

/** An OpenID Connect provider, used by the authorization code flow with PKCE. */
export class OpenIdProvider {
  constructor(
    private readonly settings: OpenIdSettings,
    private readonly redirectUri: string,
  ) {}

  /** Sign-ins are rare, so nothing is cached: a provider that was down or has moved needs no restart. */
  private discover(): Promise<openid.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    return openid.discovery(new URL(issuer), clientId, undefined, sendSecret(clientSecret), {
      timeout: DEADLINE_SECONDS,
      execute: issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [],
    });
  }

  async begin(): Promise<{ url: string; checks: SignInChecks }> {
    const checks = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
    };
    const url = openid.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: this.redirectUri,
      scope: this.settings.scopes,
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  }

  /** The ID token's claims. If they are not enough, those of the user info endpoint are added. */
  async finish(answer: URL, checks: SignInChecks, isEnough: (claims: Claims) => boolean): Promise<Claims> {
    const provider = await this.discover();
    const tokens = await openid.authorizationCodeGrant(provider, answer, {
      expectedState: checks.state,
      expectedNonce: checks.nonce,
      pkceCodeVerifier: checks.verifier,
    });
    // Expecting a nonce makes the ID token compulsory.
    const claims = tokens.claims() as Claims;
    if (isEnough(claims) || !provider.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await openid.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
  }
}
