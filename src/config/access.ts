import { z } from 'zod';
import type { Environment } from './environment.js';

export interface OpenIdSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  scopes: string;
  roleClaim: string;
  /** The values of the claim that grant each role. */
  roleValues: Record<'VIEWER' | 'OPERATOR' | 'ADMIN', string[]>;
}

export interface AccessSettings {
  openId?: OpenIdSettings;
  adminKey?: string;
  sessionHours: number;
  auditDays: number;
}

const issuerUrl = z
  .url('must be a URL')
  .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/, 'must use https, except on loopback');

const scopeList = z.string().regex(/(^| )openid( |$)/, 'must be separated by spaces, and include openid');

function readOpenIdSettings(env: Environment): OpenIdSettings | undefined {
  if (!env.together('OIDC_ISSUER', 'OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET')) return undefined;
  const valuesFor = (role: string): string[] =>
    (env.text(`OIDC_${role}_VALUES`) ?? `docket-${role.toLowerCase()}`)
      .split(',')
      .map((value) => value.trim())
      .filter(Boolean);
  return {
    issuer: env.read('OIDC_ISSUER', issuerUrl),
    clientId: env.read('OIDC_CLIENT_ID', z.string()),
    clientSecret: env.read('OIDC_CLIENT_SECRET', z.string()),
    scopes: env.read('OIDC_SCOPES', scopeList.default('openid profile email')),
    roleClaim: env.text('OIDC_ROLE_CLAIM') ?? 'roles',
    roleValues: { VIEWER: valuesFor('VIEWER'), OPERATOR: valuesFor('OPERATOR'), ADMIN: valuesFor('ADMIN') },
  };
}

export function readAccessSettings(env: Environment): AccessSettings {
  const shortestKey = env.production ? 20 : 1;
  return {
    adminKey: env.read('DOCKET_ADMIN_KEY', z.string().min(shortestKey, 'must have at least 20 characters').optional()),
    openId: readOpenIdSettings(env),
    sessionHours: env.count('STAFF_SESSION_HOURS', 12, 24 * 30),
    auditDays: env.days('AUDIT_RETENTION_DAYS'),
  };
}
