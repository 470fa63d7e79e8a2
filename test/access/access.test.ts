import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { startDocket } from '../support/docket.js';

let docket;
beforeAll(async () => (docket = await startDocket({ CORS_ORIGINS: 'https://forms.example' })));
afterAll(() => docket.stop());

const SCHEDULES = '{ schedules { name } }';
const WATCH = 'subscription { scheduleChanged { schedule { name paused } } }';
const REVOKE = 'mutation ($id: ID!) { apiKeyRevoke(id: $id) { apiKey { revokedAt } userErrors { code } } }';
const CREATE = 'mutation ($input: ApiKeyInput!) { apiKeyCreate(input: $input) { secret userErrors { code field } } }';
const codeOf = ({ errors }) => errors?.[0].extensions.code;

async function signIn() {
  const link = (await docket.cli(['login'])).stdout.trim();
  const setCookie = (await docket.client().fetch(link)).headers.get('set-cookie');
  return { link, setCookie, cookie: setCookie.split(';')[0] };
}

describe('API keys', () => {
  test('a key has only its own permissions, and only its hash is stored', async () => {
    const key = await docket.withKey(['OPERATIONS_READ']);
    expect((await key.query('{ viewer { permissions } }')).viewer.permissions).toEqual(['OPERATIONS_READ']);
    expect(codeOf(await key.request(SCHEDULES))).toBeUndefined();
    expect(codeOf(await key.request('{ apiKeys { totalCount } }'))).toBe('FORBIDDEN');
    expect(JSON.stringify(await docket.sql('select * from docket.api_keys'))).not.toContain(key.secret);
  });

  test('no key and a wrong key are refused', async () => {
    expect(codeOf(await docket.client().request(SCHEDULES))).toBe('UNAUTHENTICATED');
    const wrong = docket.client({ authorization: 'Bearer wrong' });
    expect(await wrong.request(SCHEDULES)).toMatchObject({ status: 401 });
    await expect(wrong.subscribe(WATCH)).rejects.toMatchObject({ code: 4403 });
    await expect((await docket.client().subscribe(WATCH)).next()).rejects.toThrow('UNAUTHENTICATED');
  });

  test('a key cannot grant more than it has, and hears of every problem at once', async () => {
    const manager = await docket.withKey(['KEYS_MANAGE']);
    const { apiKeyCreate } = await manager.query(CREATE, { input: { name: ' ', permissions: ['AUDIT_READ'] } });
    expect(apiKeyCreate.secret).toBeNull();
    expect(apiKeyCreate.userErrors.map(({ field }) => field[1])).toEqual(['name', 'permissions']);
  });

  test('a revoked key stops working and loses its subscriptions, on another instance too', async () => {
    const other = await docket.another({}, ['--role', 'api']);
    try {
      const key = await docket.withKey(['OPERATIONS_READ']);
      const watching = await key.subscribe(WATCH);
      await other.mutate(REVOKE, { id: key.id });
      expect(await watching.closed).toBe(4403);
      expect(await key.request(SCHEDULES)).toMatchObject({ status: 401 });
    } finally {
      await other.stop();
    }
  });

  test('the command line makes, lists and revokes keys, and is audited like GraphQL', async () => {
    const secret = (await docket.cli(['keys', 'create', 'monitor', '--permissions', 'operations_read'])).stdout.trim();
    const monitor = docket.client({ authorization: `Bearer ${secret}` });
    expect((await monitor.query('{ viewer { name } }')).viewer.name).toBe('monitor');
    const [id] = (await docket.cli(['keys', 'list'])).stdout.split('\t');
    const watching = await monitor.subscribe(WATCH);
    await docket.cli(['keys', 'revoke', id]);
    expect(await watching.closed).toBe(4403);
    expect(await monitor.request(SCHEDULES)).toMatchObject({ status: 401 });

    await docket.query(REVOKE, { id: 'nothing' });
    const { auditLog } = await docket.query('{ auditLog(first: 3) { nodes { actorName action subject outcome } } }');
    expect(auditLog.nodes).toEqual([
      { actorName: 'Admin key', action: 'apiKeyRevoke', subject: 'id: nothing', outcome: 'REFUSED' },
      {
        actorName: expect.stringMatching(/^Command line/),
        action: 'apiKeyRevoke',
        subject: `id: ${id}`,
        outcome: 'DONE',
      },
      { actorName: expect.stringMatching(/^Command line/), action: 'apiKeyCreate', subject: id, outcome: 'DONE' },
    ]);
  });

  test('a key for saved records is refused from a browser on another origin', async () => {
    const { headers } = await docket.withKey(['RECORDS_READ']);
    const browser = docket.client({ ...headers, origin: 'https://forms.example' });
    expect(await browser.request('{ viewer { name } }')).toMatchObject({ status: 403 });
  });

  test('every root field is closed to a key without its permission, or is declared public', async () => {
    const schema = buildClientSchema(await docket.query(getIntrospectionQuery()));
    const { schema: built } = await import('../../src/resolvers/index.js');
    for (const root of ['Query', 'Mutation', 'Subscription']) {
      const fields = Object.values(built.getType(root).getFields());
      expect(fields.map(({ name }) => name)).toEqual(Object.keys(schema.getType(root).getFields()));
      for (const { name, extensions, resolve, subscribe } of fields) {
        expect([name, extensions.access]).toEqual([name, expect.anything()]);
        if (extensions.access === 'public') continue;
        const actor = { kind: 'key', permissions: new Set() };
        expect(() => (subscribe ?? resolve)(undefined, {}, { actor })).toThrow(/^This needs the/);
      }
    }
  });
});

describe('the console link', () => {
  test('sets an HttpOnly cookie, once', async () => {
    const { link, setCookie, cookie } = await signIn();
    expect(setCookie).toMatch(/HttpOnly.*SameSite=Lax/);
    expect((await docket.client({ cookie }).query('{ viewer { role } }')).viewer.role).toBe('ADMIN');
    expect((await docket.client().fetch(link)).headers.get('set-cookie')).toBeNull();
    expect(docket.output).not.toContain(new URL(link).searchParams.get('token'));
  });

  test('its cookie is no use to another site, and signing out closes sockets', async () => {
    const { cookie } = await signIn();
    for (const origin of ['https://elsewhere.example', 'https://forms.example', 'http://127.0.0.1:1', 'null']) {
      const page = docket.client({ cookie, origin });
      expect(codeOf(await page.request(SCHEDULES))).toBe('UNAUTHENTICATED');
      await expect((await page.subscribe(WATCH)).next()).rejects.toThrow('UNAUTHENTICATED');
    }
    const own = docket.client({ cookie, origin: docket.url });
    const body = JSON.stringify({ query: SCHEDULES });
    expect(
      (await own.fetch('/graphql', { method: 'POST', body, headers: { 'content-type': 'text/plain' } })).status,
    ).toBe(415);
    expect((await own.fetch(`/graphql?query=${SCHEDULES}`)).status).toBe(400);

    const watching = await own.subscribe(WATCH);
    await own.mutate('mutation { staffSignOut { userErrors { code } } }');
    expect(await watching.closed).toBe(4403);
    expect(codeOf(await own.request(SCHEDULES))).toBe('UNAUTHENTICATED');
  });
});
