import http from 'node:http';
import https from 'node:https';
import type { LimitFunction } from 'p-limit';
import type { z } from 'zod';
import type { ServiceAddress } from '../../config/plans.js';

/** Its message names the service and the cause, and never quotes an answer, which may hold personal data. */
export class SurveyServiceError extends Error {}

/** One JSON service behind Basic authentication. Retrying is the caller's business. */
export class Service {
  constructor(
    private readonly name: string,
    private readonly address: ServiceAddress | undefined,
    private readonly timeoutMs: number,
    private readonly limit: LimitFunction,
  ) {}

  async get<Answer>(path: string, schema: z.ZodType<Answer>): Promise<Answer> {
    const answer = schema.safeParse(this.parse(await this.limit(() => this.call('GET', path))));
    if (answer.success) return answer.data;
    const fields = answer.error.issues.map((issue) => issue.path.join('.'));
    throw this.failure(`answered without a usable ${fields.join(', ') || 'object'}`);
  }

  async post(path: string, body?: object): Promise<void> {
    await this.limit(() => this.call('POST', path, body && JSON.stringify(body)));
  }

  /** Any answer short of a server error shows that the service is there. */
  async check(): Promise<void> {
    await this.call('GET', '/info', undefined, 500);
  }

  private async call(method: string, path: string, body?: string, firstBadStatus = 300): Promise<string> {
    if (!this.address) throw this.failure('is not configured');
    const { url, username, password } = this.address;
    const options = {
      method,
      auth: username === undefined ? undefined : `${username}:${password ?? ''}`,
      headers: { accept: 'application/json', ...(body && { 'content-type': 'application/json' }) },
    };
    const answer = await request(url + path, options, body, this.timeoutMs).catch((error: unknown) => {
      if (error instanceof Timeout) throw this.failure(`did not answer within ${this.timeoutMs} ms`);
      throw this.failure(`could not be reached (${(error as NodeJS.ErrnoException).code ?? 'unknown cause'})`);
    });
    if (answer.status >= firstBadStatus) throw this.failure(`answered ${answer.status} to ${method} ${path}`);
    return answer.body;
  }

  private parse(body: string): unknown {
    try {
      return JSON.parse(body);
    } catch {
      throw this.failure('answered with something other than JSON');
    }
  }

  private failure(cause: string): SurveyServiceError {
    return new SurveyServiceError(`The ${this.name} service ${cause}.`);
  }
}

class Timeout extends Error {}

/** Distribution is bound by the processor time of each call: node:http and a timer cost less than fetch and a signal. */
function request(
  url: string,
  options: http.RequestOptions,
  body: string | undefined,
  timeoutMs: number,
): Promise<{ status: number; body: string }> {
  return new Promise((resolve, reject) => {
    const outgoing = (url.startsWith('https:') ? https : http).request(url, options, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('end', () => resolve({ status: response.statusCode ?? 500, body: text })).on('error', reject);
    });
    const deadline = setTimeout(() => outgoing.destroy(new Timeout()), timeoutMs);
    outgoing.on('error', reject).on('close', () => clearTimeout(deadline));
    outgoing.end(body);
  });
}
