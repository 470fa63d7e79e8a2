import type { FastifyInstance } from 'fastify';
import type { Companies } from './companies.js';

export interface RegisterState {
  key: string;
  companies: Companies;
  /** Requests allowed in five minutes. */
  rateLimit: number;
}

const WINDOW_SECONDS = 300;
const FIRST_REFUSED_INDEX = 1000;

export function serveRegister(app: FastifyInstance, state: RegisterState): void {
  let window = { resetAt: 0, used: 0 };

  app.addHook('onRequest', async (request, reply) => {
    if (request.headers.authorization !== `Basic ${Buffer.from(`${state.key}:`).toString('base64')}`) {
      return reply.code(401).send({ error: 'Invalid Authorization', type: 'ch:service' });
    }
    const now = Math.floor(Date.now() / 1000);
    if (now >= window.resetAt) window = { resetAt: now + WINDOW_SECONDS, used: 0 };
    reply.headers({
      'x-ratelimit-limit': state.rateLimit,
      'x-ratelimit-remain': Math.max(0, state.rateLimit - ++window.used),
      'x-ratelimit-reset': window.resetAt,
      'x-ratelimit-window': '5m',
    });
    if (window.used > state.rateLimit) return reply.code(429).send();
  });

  app.get<{ Params: { number: string } }>('/company/:number', async ({ params: { number } }, reply) => {
    if (!/^[A-Z0-9]{8}$/.test(number)) return reply.code(500).send();
    const company = state.companies.find(number);
    if (!company) return reply.code(404).send({ errors: [{ error: 'company-profile-not-found', type: 'ch:service' }] });
    return { company_number: number, company_name: company.name, company_status: 'active', type: 'ltd' };
  });

  app.get<{ Querystring: Record<string, string | undefined> }>('/search/companies', async ({ query }, reply) => {
    const size = Math.min(Number(query.items_per_page) || 20, 100);
    const page = Math.floor((Number(query.start_index) || 0) / size);
    const start = page * size;
    if (start >= FIRST_REFUSED_INDEX) return reply.code(416).send();
    const found = state.companies.search(query.q ?? '');
    const items = (size === 1 ? [] : found.slice(start, start + size)).map((company) => ({
      title: company.name,
      company_number: company.number,
      company_status: 'active',
      company_type: 'ltd',
      address_snippet: company.address,
    }));
    return { items, total_results: found.length, items_per_page: size, start_index: start, page_number: page + 1 };
  });
}
