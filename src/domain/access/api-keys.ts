import { announce } from '../../db/change-feed.js';
import { loadEntity } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import { ApiKeyEntity, type ApiKeyRow } from '../../entities/access.js';
import { Denied, ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import { createSecret, hashSecret } from '../../support/secrets.js';
import type { Core } from '../area.js';
import { ACCESS_TOPIC, type Actor } from './actor.js';
import { allPermissions, isPermission, Role, type Permission } from './permissions.js';

export interface NewApiKey {
  name: string;
  permissions: Permission[];
  tables?: string[] | null;
}

const MAX_NAME_LENGTH = 100;

const adminKeyActor: Actor = { kind: 'key', id: 'admin-key', name: 'Admin key', permissions: new Set(allPermissions) };

function problemsWith({ name, permissions, tables }: NewApiKey, maker: Actor, served: string[]): Problem[] {
  const beyondMaker =
    maker.session?.role === Role.ADMIN ? [] : permissions.filter((one) => !maker.permissions.has(one));
  const widensTables = maker.tables && !tables?.every((table) => maker.tables?.includes(table));
  // Without a service there is nothing to check against, as when a key is made ahead of one.
  const unknown = served.length > 0 && !widensTables ? (tables ?? []).filter((table) => !served.includes(table)) : [];
  const checks: [failed: unknown, field: string, message: string][] = [
    [!name.trim() || name.length > MAX_NAME_LENGTH, 'name', `Enter a name of 1 to ${MAX_NAME_LENGTH} characters`],
    [permissions.length === 0, 'permissions', 'Choose at least one permission'],
    [beyondMaker.length > 0, 'permissions', `You cannot grant what you lack: ${beyondMaker.join(', ')}`],
    [tables?.length === 0, 'tables', 'Name at least one table, or leave tables out to allow all'],
    [widensTables, 'tables', 'You can grant only the tables that your own key is limited to'],
    [unknown.length > 0, 'tables', `The service has no table named ${unknown.join(' or ')}`],
  ];
  return checks
    .filter(([failed]) => failed)
    .map(([, field, message]) => ({ code: ProblemCode.INVALID, field: ['input', field], message }));
}

export class ApiKeys {
  readonly find: (id: string) => Promise<ApiKeyRow | null>;
  private readonly adminKeyHash?: string;
  /** Valid keys by secret. It is replaced, not cleared, so that a look-up in flight cannot put a revoked key back. */
  private known = new Map<string, Actor>();

  constructor(
    private readonly core: Core,
    private readonly servedTables: () => string[],
  ) {
    const { adminKey } = core.settings.access;
    this.adminKeyHash = adminKey && hashSecret(adminKey);
    this.find = loadEntity(core.db, ApiKeyEntity);
    core.changes.on(ACCESS_TOPIC, () => (this.known = new Map()));
  }

  /** A key that is already known is answered at once. */
  identify(secret: string): Actor | Promise<Actor> {
    return (this.core.changes.live && this.known.get(secret)) || this.lookUp(secret);
  }

  private async lookUp(secret: string): Promise<Actor> {
    const { known } = this;
    const secretHash = hashSecret(secret);
    if (secretHash === this.adminKeyHash) return adminKeyActor;
    const key = await this.core.db.entities.findOne(ApiKeyEntity, { secretHash, revokedAt: null });
    if (!key) throw new Denied('UNAUTHENTICATED', 'The API key is unknown or revoked');
    const permissions = new Set(key.permissions.filter(isPermission));
    const actor: Actor = { kind: 'key', id: key.id, name: key.name, permissions, tables: key.tables ?? undefined };
    known.set(secret, actor);
    return actor;
  }

  list(page: PageRequest): Promise<Page<ApiKeyRow>> {
    return pageEntities(this.core.db, ApiKeyEntity, page, { by: 'position' });
  }

  /** The secret is returned here and never again. */
  async create(maker: Actor, key: NewApiKey): Promise<{ apiKey: ApiKeyRow | null; secret: string }> {
    Refusal.throwIfAny(problemsWith(key, maker, this.servedTables()));
    const secret = `docket_${createSecret()}`;
    const { id } = await this.core.db.one<{ id: string }>(
      'insert into docket.api_keys (name, secret_hash, permissions, tables) values ($1, $2, $3, $4) returning id',
      [key.name.trim(), hashSecret(secret), [...new Set(key.permissions)], key.tables],
    );
    return { apiKey: await this.find(id), secret };
  }

  async revoke(id: string): Promise<ApiKeyRow | null> {
    const key = await this.find(id);
    if (!key) throw Refusal.because('NOT_FOUND', 'There is no API key with this id', ['id']);
    await this.core.db.transaction(async (tx) => {
      await tx.run('update docket.api_keys set revoked_at = now() where id = $1 and revoked_at is null', [key.id]);
      await announce(tx, ACCESS_TOPIC, [key.id]);
    });
    this.known = new Map();
    return this.find(id);
  }
}
