import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { packagePath } from '../support/package.js';
import { port, type Environment } from './environment.js';

export interface RecordsSettings {
  /** Holds db_tables_config.json, migrations and seeds. Without it, saved records are off. */
  serviceFolder?: string;
  latestMigration?: string;
  port?: number;
  tls?: { port: number; keyFile: string; certFile: string };
  /** REST asks for no key. */
  open: boolean;
  maxPayloadBytes: number;
  queryTimeoutMs: number;
}

const BYTES_A_SECOND = 3 * 1024 * 1024;

const postgres = z.enum(
  ['pg', 'postgres', 'postgresql'],
  'must be pg, postgres or postgresql: only Postgres is supported',
);

export function serviceFolderOf(name: string, servicesDir?: string): string {
  const folder = resolve(servicesDir ?? 'services', name);
  return name === 'example' && !servicesDir && !existsSync(folder) ? packagePath('services/example') : folder;
}

function readTls(env: Environment): RecordsSettings['tls'] {
  const tlsPort = env.read('HTTPS_PORT', port.optional());
  if (tlsPort === undefined) return undefined;
  const file = (name: string, fallback: string): string => {
    const path = env.text(name) ?? fallback;
    if (!existsSync(path)) env.refuse(`${name}: HTTPS_PORT is set, but there is no file ${path}`);
    return path;
  };
  return {
    port: tlsPort,
    keyFile: file('TLS_KEY_FILE', '/certs/tls.key'),
    certFile: file('TLS_CERT_FILE', '/certs/tls.crt'),
  };
}

export function readRecordsSettings(env: Environment): RecordsSettings {
  env.read('CLIENT', postgres.optional());
  const service = env.text('SERVICE_NAME');
  for (const name of ['RECORDS_PORT', 'HTTPS_PORT']) {
    if (env.text(name) && !service) env.refuse(`SERVICE_NAME is required when ${name} is set`);
  }
  const maxPayloadBytes = env.size('MAX_PAYLOAD_SIZE', '100kb');
  // A body that is let in must have time to be stored.
  const timeToStoreMs = 1000 * Math.min(Math.max(Math.ceil(maxPayloadBytes / BYTES_A_SECOND), 1), 600);
  return {
    serviceFolder: service && serviceFolderOf(service, env.text('SERVICES_DIR')),
    latestMigration: env.text('LATEST_MIGRATION'),
    port: env.read('RECORDS_PORT', port.optional()),
    tls: readTls(env),
    open: env.flag('RECORDS_OPEN'),
    maxPayloadBytes,
    queryTimeoutMs: env.count('REQUEST_TIMEOUT', timeToStoreMs, 3_600_000),
  };
}
