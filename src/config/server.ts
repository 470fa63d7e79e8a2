import { z } from 'zod';
import { splitList } from '../support/lists.js';
import { httpUrl, port, type Environment } from './environment.js';

export interface ServerSettings {
  host: string;
  port: number;
  /** Where browsers reach Docket, without a trailing slash. */
  publicUrl: string;
  corsOrigins: string[];
  /** Addresses or ranges of the proxies whose X-Forwarded-* headers are believed. */
  trustedProxies: string[];
  maxRequestBytes: number;
  maxConcurrentRequests: number;
}

const listOf = <Item>(item: z.ZodType<Item, string>): z.ZodType<Item[]> =>
  z.string().default('').transform(splitList).pipe(z.array(item));

const origin = httpUrl.transform((url) => new URL(url).origin);
const addressRange = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must list IP addresses or CIDR ranges');

const QUERY_ALLOWANCE_BYTES = 64 * 1024;

export function readServerSettings(env: Environment): ServerSettings {
  const host = env.text('HOST') ?? '127.0.0.1';
  const listenPort = env.read('PORT', port.default(4000));
  const reachableHost = ['0.0.0.0', '::'].includes(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host;
  return {
    host,
    port: listenPort,
    publicUrl: env.read('PUBLIC_URL', origin.default(`http://${reachableHost}:${listenPort}`)),
    corsOrigins: env.read('CORS_ORIGINS', listOf(origin)),
    trustedProxies: env.read('TRUSTED_PROXIES', listOf(addressRange)),
    maxConcurrentRequests: env.count('MAX_CONCURRENT_REQUESTS', 2000),
    // Any record that REST accepts must fit in a GraphQL request too.
    maxRequestBytes: Math.max(
      env.size('MAX_REQUEST_SIZE', '10mb'),
      env.size('MAX_PAYLOAD_SIZE', '100kb') + QUERY_ALLOWANCE_BYTES,
    ),
  };
}
