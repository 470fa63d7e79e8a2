import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { listenOnLoopback } from '../../src/local/servers/ports.js';

const CLIENT = { client_id: 'docket', client_secret: 'a secret: with-awkward+characters' };
const SCOPES = 'openid profile';
const LIFETIMES = Object.fromEntries(
  ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((kind) => [kind, 600]),
);

/** A real OpenID Connect provider that insists on PKCE. Whoever `account` names signs in without a form. */
export async function startProvider(docketUrl) {
  const server = createServer();
  const issuer = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const state = {
    issuer,
    account: { sub: 'nobody' },
    down: false,
    env: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
      OIDC_SCOPES: SCOPES,
    },
    close: () => server.close().closeAllConnections(),
  };
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${docketUrl}/admin/oidc/callback`] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['for tests'] },
    claims: { profile: ['name', 'roles'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: LIFETIMES,
    findAccount: (_, accountId) => ({ accountId, claims: () => state.account }),
  });

  async function admit(request, response) {
    const accountId = state.account.sub;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope(SCOPES);
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const answer = provider.callback();
  server.on('request', (request, response) => {
    if (state.down) return response.writeHead(503).end();
    return (request.url.startsWith('/interaction/') ? admit : answer)(request, response);
  });
  return state;
}
