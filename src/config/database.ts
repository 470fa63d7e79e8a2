import { z } from 'zod';
import type { Environment, Variables } from './environment.js';

const parts = ['DB_HOST', 'DB_USER', 'DB_PASS', 'DB_NAME'];
const names = ['DATABASE_URL', 'JDBC_DATABASE_URL', 'JDBC_DATABASE_USER', 'JDBC_DATABASE_PASSWORD', ...parts];

const postgresUrl = z.string().regex(/^postgres(ql)?:\/\//, 'must start with postgres://');
const jdbcUrl = z
  .string()
  .transform((url) => url.replace(/^jdbc:/, ''))
  .pipe(z.url({ protocol: /^postgres(ql)?$/, error: 'must look like jdbc:postgresql://host/database' }));

export const hasDatabaseSettings = (variables: Variables): boolean => names.some((name) => variables[name]?.trim());

function withParameters(base: string, parameters: Variables): string {
  const url = new URL(base);
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  return url.href;
}

/** The three spellings that the replaced services use, as one URL. */
export function readDatabaseUrl(env: Environment): string {
  if (env.text('DATABASE_URL')) return env.read('DATABASE_URL', postgresUrl);
  if (env.text('JDBC_DATABASE_URL')) {
    const login = { user: env.text('JDBC_DATABASE_USER'), password: env.text('JDBC_DATABASE_PASSWORD') };
    return withParameters(env.read('JDBC_DATABASE_URL', jdbcUrl) ?? 'postgres://', login);
  }
  if (!parts.some((name) => env.text(name))) return env.read('DATABASE_URL', postgresUrl);
  env.together(...parts);
  const [host, user, password, database = ''] = parts.map((name) => env.text(name));
  return withParameters(`postgres:///${encodeURIComponent(database)}`, {
    host,
    user,
    password,
    port: env.text('PGPORT'),
  });
}
