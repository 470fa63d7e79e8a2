import { Field, ID, InputType, ObjectType, registerEnumType } from 'type-graphql';
import { AuditOutcome } from '../domain/access/audit-log.js';
import { allPermissions, permissionDescriptions, Role, type Permission } from '../domain/access/permissions.js';
import { changeOf } from './change.js';
import { connectionOf } from './connection.js';
import { Payload } from './payload.js';

const PermissionEnum = Object.fromEntries(allPermissions.map((name) => [name, name]));

registerEnumType(PermissionEnum, {
  name: 'Permission',
  valuesConfig: Object.fromEntries(allPermissions.map((name) => [name, { description: permissionDescriptions[name] }])),
});
registerEnumType(Role, { name: 'Role' });
registerEnumType(AuditOutcome, {
  name: 'AuditOutcome',
  valuesConfig: { STARTED: { description: 'Still running, or the server stopped before it could record the end.' } },
});

@ObjectType({ description: 'Whoever is asking.' })
export class Viewer {
  @Field(() => String)
  name!: string;

  @Field(() => Role, { nullable: true, description: 'Null for an API key.' })
  role?: Role;

  @Field(() => [PermissionEnum])
  permissions!: Permission[];
}

@ObjectType()
export class ApiKey {
  @Field(() => ID)
  id!: string;

  @Field(() => String)
  name!: string;

  @Field(() => [PermissionEnum])
  permissions!: string[];

  @Field(() => [String], { nullable: true, description: 'The record tables that it may use; null means all.' })
  tables?: string[] | null;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Null while the key works.' })
  revokedAt?: Date | null;
}

export const ApiKeyConnection = connectionOf(ApiKey);

@InputType()
export class ApiKeyInput {
  @Field(() => String)
  name!: string;

  @Field(() => [PermissionEnum])
  permissions!: Permission[];

  @Field(() => [String], { nullable: true, description: 'Limits the key to these record tables.' })
  tables?: string[] | null;
}

@ObjectType()
export class ApiKeyPayload extends Payload {
  @Field(() => ApiKey, { nullable: true })
  apiKey?: ApiKey | null;
}

@ObjectType()
export class ApiKeyCreatePayload extends ApiKeyPayload {
  @Field(() => String, { nullable: true, description: 'Shown this once: Docket keeps only its hash.' })
  secret?: string;
}

@ObjectType()
export class AuditEntry {
  @Field(() => ID)
  id!: number;

  @Field(() => Date)
  at!: Date;

  @Field(() => ID)
  actorId!: string;

  @Field(() => String)
  actorName!: string;

  @Field(() => String, { description: 'The name of the mutation, or of its equivalent.' })
  action!: string;

  @Field(() => String, { nullable: true, description: 'The ids and names of what was acted on.' })
  subject?: string | null;

  @Field(() => AuditOutcome)
  outcome!: string;
}

export const AuditEntryConnection = connectionOf(AuditEntry);
export const AuditEntryChange = changeOf(AuditEntry, 'auditEntry');
