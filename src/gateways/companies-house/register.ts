import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import type { RegisterSettings } from '../../config/reports.js';
import { Refusal } from '../../support/errors.js';

export interface Company {
  number: string;
  name: string;
  status: string | null;
  address: string | null;
}

export interface CompanyHits {
  companies: Company[];
  total: number;
}

/** Companies House's allowance of requests. */
export interface Allowance {
  /** Throws if there is no request to spend. */
  spend(): Promise<void>;
  /** Companies House says that it is used up. */
  exhaust(seconds: number): Promise<void>;
}

export const RATE_WINDOW_SECONDS = 300;
const STRAY_STATUSES = [502, 503];
const RETRY_MS = 100;

const profile = z.object({ company_name: z.string(), company_status: z.string().nullish() });
const hits = z.object({
  total_results: z.number().default(0),
  items: z
    .object({
      title: z.string(),
      company_number: z.string(),
      company_status: z.string().nullish(),
      address_snippet: z.string().nullish(),
    })
    .array()
    .default([]),
});

export function unavailable(reason: string): Refusal {
  return Refusal.because('UNAVAILABLE', `Companies House ${reason}. Try again in a few minutes`);
}

/** The public register of companies. Every failure is a Refusal with the code UNAVAILABLE. */
export class Register {
  constructor(private readonly settings: RegisterSettings) {}

  /** The number must be well formed: others have drawn a 500. */
  async company(number: string, allowance: Allowance): Promise<Company | null> {
    const found = await this.get(`/company/${number}`, profile, 404, allowance);
    return found && { number, name: found.company_name, status: found.company_status ?? null, address: null };
  }

  /** `start` must be a multiple of `size`, or Companies House rounds it down. */
  async search(text: string, start: number, size: number, allowance: Allowance): Promise<CompanyHits> {
    const query = new URLSearchParams({ q: text, items_per_page: String(size), start_index: String(start) });
    const found = await this.get(`/search/companies?${query.toString()}`, hits, 416, allowance);
    return {
      total: found?.total_results ?? 0,
      companies: (found?.items ?? []).map((item) => ({
        number: item.company_number,
        name: item.title,
        status: item.company_status ?? null,
        address: item.address_snippet ?? null,
      })),
    };
  }

  private async get<Body>(
    path: string,
    shape: z.ZodType<Body>,
    absentStatus: number,
    allowance: Allowance,
  ): Promise<Body | null> {
    let { response, text } = await this.request(path, allowance);
    if (STRAY_STATUSES.includes(response.status)) {
      await setTimeout(RETRY_MS);
      ({ response, text } = await this.request(path, allowance));
    }
    if (response.status === absentStatus) return null;
    if (response.status === 429) {
      await allowance.exhaust(secondsToReset(response.headers));
      throw unavailable('has had too many requests');
    }
    if (response.status === 401) throw unavailable('refused this service’s key');
    if (!response.ok) throw unavailable(`answered with status ${response.status}`);
    try {
      return shape.parse(JSON.parse(text));
    } catch {
      throw unavailable('gave an answer that cannot be read');
    }
  }

  private async request(path: string, allowance: Allowance): Promise<{ response: Response; text: string }> {
    const { url, key, timeoutMs } = this.settings;
    await allowance.spend();
    try {
      const response = await fetch(url + path, {
        headers: { authorization: `Basic ${Buffer.from(`${key}:`).toString('base64')}` },
        signal: AbortSignal.timeout(timeoutMs),
      });
      return { response, text: await response.text() };
    } catch {
      throw unavailable('did not answer');
    }
  }
}

function secondsToReset(headers: Headers): number {
  const seconds = Number(headers.get('x-ratelimit-reset') ?? NaN) - Date.now() / 1000;
  return Number.isNaN(seconds) ? RATE_WINDOW_SECONDS : Math.min(Math.max(seconds, 1), RATE_WINDOW_SECONDS);
}
