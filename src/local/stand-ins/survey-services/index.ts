import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import type { StandIn } from '../stand-in.js';
import {
  inventBusiness,
  inventCase,
  inventExercise,
  inventRespondent,
  inventSample,
  inventSurvey,
} from './inventions.js';

const RESOURCES = {
  case: { path: /^\/cases\/([^/]+)$/, invent: inventCase },
  exercise: { path: /^\/collectionexercises\/([^/]+)$/, invent: inventExercise },
  survey: { path: /^\/surveys\/([^/]+)$/, invent: inventSurvey },
  business: { path: /^\/party-api\/v1\/parties\/type\/B\/id\/([^/]+)$/, invent: inventBusiness },
  respondent: { path: /^\/party-api\/v1\/parties\/type\/BI\/id\/([^/]+)$/, invent: inventRespondent },
  sample: { path: /^\/samples\/([^/]+)\/attributes$/, invent: inventSample },
};
type Resource = keyof typeof RESOURCES;

/** A status to answer with, no answer at all, or the work done and its answer lost. */
type Fault = number | 'silence' | 'lose-reply';

interface Call {
  /** Such as `GET /surveys/1`. */
  line: string;
  body: string;
}

const SERVICES = ['CASE', 'EXERCISE', 'SURVEY', 'PARTY', 'SAMPLE'];
const CALLS_KEPT = 10_000;

/** The case, exercise, survey, party and sample services on one port. It invents whatever it has not been told. */
export class SurveyServicesStandIn {
  /** The latest calls, oldest first. */
  readonly calls: Call[] = [];
  /** By a piece of the request line. A fault lasts until it is deleted. */
  readonly faults = new Map<string, Fault>();
  private readonly changes = new Map<string, object>();
  private readonly password = randomBytes(16).toString('hex');
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  private constructor(private readonly latencyMs: number) {}

  static async start({ port = 0, latencyMs = 0 } = {}): Promise<SurveyServicesStandIn> {
    const standIn = new SurveyServicesStandIn(latencyMs);
    await once(standIn.server.listen(port, '127.0.0.1'), 'listening');
    return standIn;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The settings that point Docket here. */
  get env(): Record<string, string> {
    return Object.fromEntries(
      SERVICES.flatMap((service) => [
        [`${service}_SERVICE_URL`, this.url],
        [`${service}_SERVICE_USERNAME`, 'docket'],
        [`${service}_SERVICE_PASSWORD`, this.password],
      ]),
    );
  }

  /** Replaces these top-level fields in later answers about one thing. */
  set(resource: Resource, id: string, fields: object): void {
    const key = `${resource} ${id}`;
    this.changes.set(key, { ...this.changes.get(key), ...fields });
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const line = `${request.method} ${request.url}`;
    if (this.calls.length >= 2 * CALLS_KEPT) this.calls.splice(0, CALLS_KEPT);
    this.calls.push({ line, body: request.method === 'POST' ? await text(request) : '' });
    if (this.latencyMs > 0) await setTimeout(this.latencyMs);

    const fault = [...this.faults].find(([piece]) => line.includes(piece))?.[1];
    if (fault === 'silence') return;
    const [status, body] = typeof fault === 'number' ? [fault, {}] : this.answer(request);
    if (fault === 'lose-reply') response.destroy();
    else response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  private answer({ method, url = '', headers }: IncomingMessage): [status: number, body: object] {
    if (headers.authorization !== `Basic ${btoa(`docket:${this.password}`)}`) return [401, {}];
    const [path = ''] = url.split('?');
    return (method === 'POST' ? this.create(path) : this.read(path)) ?? [404, {}];
  }

  private read(path: string): [number, object] | undefined {
    for (const [resource, { path: pattern, invent }] of Object.entries(RESOURCES)) {
      const id = pattern.exec(path)?.[1];
      if (id) return [200, { ...invent(id), ...this.changes.get(`${resource} ${id}`) }];
    }
    return undefined;
  }

  private create(path: string): [number, object] | undefined {
    const [, caseId, what] = /^\/cases\/([^/]+)\/(iac|events)$/.exec(path) ?? [];
    if (!caseId) return undefined;
    if (what === 'events') return [201, {}];
    const code = { iac: randomBytes(6).toString('hex') };
    this.set('case', caseId, code);
    return [201, code];
  }
}

export const surveyServicesStandIn: StandIn = {
  name: 'Survey services',
  replacedBy: SERVICES.map((service) => `${service}_SERVICE_URL`),
  async start() {
    const standIn = await SurveyServicesStandIn.start();
    return { env: { ...standIn.env, SURVEY_SERVICES_ARE_STAND_INS: 'true' }, stop: () => standIn.close() };
  },
};
