import { Arg, Args, Ctx, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../db/paging.js';
import type { Change } from '../db/subscriber.js';
import {
  ApiKeyConnection,
  ApiKeyCreatePayload,
  ApiKeyInput,
  ApiKeyPayload,
  AuditEntryChange,
  AuditEntryConnection,
  Viewer,
  type ApiKey,
  type AuditEntry,
} from '../schema/access.js';
import { Allow, Public, Routine } from '../schema/allow.js';
import { PageArgs } from '../schema/connection.js';
import { Payload } from '../schema/payload.js';
import type { Context } from './context.js';
import { Follow } from './follow.js';

@Resolver()
export class AccessResolver {
  @Public()
  @Query(() => Viewer, { nullable: true, description: 'Null without a key or a staff session.' })
  viewer(@Ctx() { actor }: Context): Viewer | null {
    if (actor.kind === 'anonymous') return null;
    return { name: actor.name, role: actor.session?.role, permissions: [...actor.permissions] };
  }

  @Public()
  @Routine()
  @Mutation(() => Payload, { description: "Ends the caller's staff session and closes its sockets." })
  async staffSignOut(@Ctx() { docket, actor }: Context): Promise<void> {
    await docket.access.sessions.end(actor);
  }

  @Allow('KEYS_MANAGE')
  @Query(() => ApiKeyConnection, { description: 'Newest first.' })
  apiKeys(@Args(() => PageArgs) page: PageArgs, @Ctx() { docket }: Context): Promise<Page<ApiKey>> {
    return docket.access.keys.list(page);
  }

  @Allow('KEYS_MANAGE')
  @Mutation(() => ApiKeyCreatePayload, { description: 'A key can grant only what it has itself.' })
  apiKeyCreate(
    @Arg('input', () => ApiKeyInput) input: ApiKeyInput,
    @Ctx() { docket, actor }: Context,
  ): Promise<ApiKeyCreatePayload> {
    return docket.access.keys.create(actor, input);
  }

  @Allow('KEYS_MANAGE')
  @Mutation(() => ApiKeyPayload, { description: 'The key stops working, and its sockets close.' })
  async apiKeyRevoke(@Arg('id', () => ID) id: string, @Ctx() { docket }: Context): Promise<ApiKeyPayload> {
    return { apiKey: await docket.access.keys.revoke(id) };
  }

  @Allow('AUDIT_READ')
  @Query(() => AuditEntryConnection, { description: 'Administrative changes, newest first.' })
  auditLog(
    @Args(() => PageArgs) page: PageArgs,
    @Arg('action', () => String, { nullable: true }) action: string | undefined,
    @Arg('actorId', () => ID, { nullable: true }) actorId: string | undefined,
    @Ctx() { docket }: Context,
  ): Promise<Page<AuditEntry>> {
    return docket.access.audit.list(page, { action, actorId });
  }

  @Allow('AUDIT_READ')
  @Follow(
    () => AuditEntryChange,
    ({ docket }) => docket.access.audit.follower.follow(),
    'Each entry, once it has an outcome.',
  )
  auditEntryChanged(@Root() change: Change<AuditEntry>): Change<AuditEntry> {
    return change;
  }
}
