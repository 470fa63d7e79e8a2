import { randomUUID } from 'node:crypto';
import formBody from '@fastify/formbody';
import fastify from 'fastify';
import type { StandIn } from '../stand-in.js';
import { Companies } from './companies.js';
import { IdentityState, serveIdentity } from './identity.js';
import { serveRegister } from './register.js';

export interface Fault {
  /** The start of the paths that it affects; by default, all. */
  path?: string;
  /** By default, until it is removed. */
  times?: number;
  reply: number | 'silence' | 'reset' | 'nonsense';
}

const REQUESTS_REMEMBERED = 1000;

/** A server on loopback that speaks Companies House's search, profile and sign-in, about invented companies. */
export class CompaniesHouseStandIn {
  readonly key = randomUUID();
  readonly companies = new Companies();
  readonly identity = new IdentityState();
  /** The latest paths asked for, oldest first. */
  readonly requests: string[] = [];
  url = '';
  private readonly faults = new Set<Fault>();
  private readonly app = fastify({ forceCloseConnections: true });

  constructor(public rateLimit: number) {}

  /** The settings that point Docket's look-ups here. */
  get env(): Record<string, string> {
    return {
      COMPANIES_HOUSE_API_KEY: this.key,
      COMPANIES_HOUSE_API_HOSTNAME: new URL(this.url).host,
      COMPANIES_HOUSE_API_SECURE: 'false',
    };
  }

  /** The settings that point Docket's sign-in here, where anyone is admitted. */
  get signInEnv(): Record<string, string> {
    const { clientId, clientSecret } = this.identity;
    return { OAUTH2_CLIENT_ID: clientId, OAUTH2_CLIENT_SECRET: clientSecret, API_HOST: this.url };
  }

  /** Returns a function that removes the fault. */
  inject(fault: Fault): () => void {
    const own = { ...fault };
    this.faults.add(own);
    return () => void this.faults.delete(own);
  }

  async listen(port: number): Promise<void> {
    this.app.addHook('onRequest', async (request, reply) => {
      if (this.requests.push(request.url) > REQUESTS_REMEMBERED) this.requests.shift();
      const fault = this.takeFault(request.url)?.reply;
      if (typeof fault === 'number') return reply.code(fault).send();
      if (fault === 'nonsense') return reply.type('text/html').send('<h1>Maintenance</h1>');
      if (fault) reply.hijack();
      if (fault === 'reset') request.socket.destroy();
    });
    await this.app.register(formBody);
    await this.app.register((scope) => Promise.resolve(serveRegister(scope, this)));
    serveIdentity(this.app, this.identity, this.companies);
    this.url = await this.app.listen({ host: '127.0.0.1', port });
  }

  async close(): Promise<void> {
    await this.app.close();
  }

  private takeFault(path: string): Fault | undefined {
    const fault = [...this.faults].find((candidate) => path.startsWith(candidate.path ?? ''));
    if (fault?.times !== undefined && --fault.times <= 0) this.faults.delete(fault);
    return fault;
  }
}

export async function startCompaniesHouseStandIn({ port = 0, rateLimit = 600 } = {}): Promise<CompaniesHouseStandIn> {
  const standIn = new CompaniesHouseStandIn(rateLimit);
  await standIn.listen(port);
  return standIn;
}

/** One real setting replaces all of it: a sign-in that admits anyone must never stand beside the real register. */
export const companiesHouseStandIn: StandIn = {
  name: 'Companies House',
  replacedBy: [
    'COMPANIES_HOUSE_API_KEY',
    'COMPANIES_HOUSE_API_HOSTNAME',
    'OAUTH2_CLIENT_ID',
    'OAUTH2_CLIENT_SECRET',
    'API_HOST',
  ],
  async start() {
    const standIn = await startCompaniesHouseStandIn();
    return {
      env: { ...standIn.env, ...standIn.signInEnv },
      detail: 'try company 09990001, Example Widgets Ltd',
      stop: () => standIn.close(),
    };
  },
};
