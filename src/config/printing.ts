import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { port, type Environment } from './environment.js';

export interface SftpSettings {
  host: string;
  port: number;
  username: string;
  password?: string;
  privateKey?: string;
  /** A SHA256:… fingerprint, or a public key line. */
  hostKey: string;
  directory: string;
  /** How long the server may take over any one step. */
  timeoutMs: number;
}

export interface ManifestSettings {
  description: string;
  dataset: string;
  sourceName: string;
}

export interface PrintingSettings {
  exportSchedule: string;
  retentionDays: number;
  overdueMinutes: number;
  /** Absent when delivery is off. */
  sftp?: SftpSettings;
  deliveryAttempts: number;
  /** Armoured OpenPGP public keys. With none, files are not encrypted. */
  encryptionKeys: string[];
  manifest?: ManifestSettings;
}

/** A key, given as its text or as the path of its file. */
function armouredKey(kind: string): z.ZodType<string | undefined> {
  return z
    .string()
    .transform((value) => (existsSync(value) ? readFileSync(value, 'utf8') : value))
    .refine((text) => new RegExp(`-----BEGIN [A-Z ]*${kind}`).test(text), `must be a ${kind}, or the path of one`)
    .optional();
}

const hostKey = z
  .string()
  .regex(
    /^\s*SHA256:[\w+/]{43}=?\s*$|(^|\s)(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+)\s+AAAA/,
    'must be a SHA256:… fingerprint or a public key line',
  );

function readSftpSettings(env: Environment): SftpSettings | undefined {
  const password = env.text('SFTP_PASSWORD');
  const login = password ? 'SFTP_PASSWORD' : 'SFTP_PRIVATE_KEY';
  if (!env.together('SFTP_HOST', 'SFTP_USERNAME', 'SFTP_HOST_KEY', login)) return undefined;
  return {
    host: env.read('SFTP_HOST', z.string().trim()),
    port: env.read('SFTP_PORT', port.default(22)),
    username: env.read('SFTP_USERNAME', z.string()),
    password,
    privateKey: env.read('SFTP_PRIVATE_KEY', armouredKey('PRIVATE KEY')),
    hostKey: env.read('SFTP_HOST_KEY', hostKey),
    directory: env.text('SFTP_DIRECTORY') ?? '.',
    timeoutMs: env.count('SFTP_TIMEOUT_SECONDS', 30, 3600) * 1000,
  };
}

function readEncryptionKeys(env: Environment): string[] {
  if (env.text('PRINT_PGP_OWN_KEY')) env.together('PRINT_PGP_OWN_KEY', 'PRINT_PGP_SUPPLIER_KEY');
  const key = armouredKey('PGP PUBLIC KEY');
  return ['PRINT_PGP_SUPPLIER_KEY', 'PRINT_PGP_OWN_KEY'].flatMap((name) => env.read(name, key) ?? []);
}

export function readPrintingSettings(env: Environment): PrintingSettings {
  const encryptionKeys = readEncryptionKeys(env);
  const manifest = {
    description: env.text('PRINT_MANIFEST_DESCRIPTION') ?? 'Letters to print',
    dataset: env.text('PRINT_MANIFEST_DATASET') ?? 'letters',
    sourceName: env.text('PRINT_MANIFEST_SOURCE') ?? 'ONS_RM',
  };
  return {
    exportSchedule: env.cron('EXPORT_SCHEDULE', env.mode === 'local' ? '* * * * *' : '0 * * * *'),
    retentionDays: env.days('PRINT_RETENTION_DAYS'),
    overdueMinutes: env.count('PRINT_OVERDUE_MINUTES', 120, 525_600),
    sftp: readSftpSettings(env),
    deliveryAttempts: env.count('SFTP_MAX_ATTEMPTS', 12, 1000),
    encryptionKeys,
    manifest: env.flag('PRINT_MANIFEST', encryptionKeys.length > 0) ? manifest : undefined,
  };
}
