import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../support/package.js';

const ASSETS = {
  'site.css': { type: 'text/css; charset=utf-8', path: packagePath('dist/site.css') },
  'govuk-frontend.js': {
    type: 'text/javascript; charset=utf-8',
    path: createRequire(import.meta.url).resolve('govuk-frontend/dist/govuk/govuk-frontend.min.js'),
  },
};

const versions = new Map<string, string>();

/** The address changes with the content, so browsers can keep it for good. */
export function assetUrl(name: string): string {
  return `/assets/${name}?v=${versions.get(name)}`;
}

export function registerAssets(server: FastifyInstance): void {
  for (const [name, { type, path }] of Object.entries(ASSETS)) {
    const content = readFileSync(path);
    versions.set(name, hash('sha1', content).slice(0, 10));
    server.get(`/assets/${name}`, (_request, reply) =>
      reply.type(type).header('cache-control', 'public, max-age=31536000, immutable').send(content),
    );
  }
}
