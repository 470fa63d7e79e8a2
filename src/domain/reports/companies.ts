import { LRUCache } from 'lru-cache/raw';
import { z } from 'zod';
import { readPage, type Page, type PageRequest } from '../../db/paging.js';
import { Register, type Allowance, type Company, type CompanyHits } from '../../gateways/companies-house/register.js';
import { Refusal } from '../../support/errors.js';
import { withDeadline } from '../../support/time.js';
import type { Core } from '../area.js';
import { Allowances } from './allowances.js';
import { tidyCompanyNumber } from './company-number.js';
import type { ReportStore } from './store.js';
import type { Client } from './visitors.js';

export type { Company };

export interface CompanySearch extends Page<Company> {
  /** There are more hits than can be paged through. */
  truncated: boolean;
}

const MAX_HITS = 400;
const MAX_SEARCH_LENGTH = 200;
/** Companies House pages reliably only from a multiple of the page size, so hits are fetched in fixed blocks. */
const BLOCK_SIZE = 100;
const CACHE_MS = 5 * 60_000;
const PATIENCE_MS = 1000;

/** Finds companies on the register, through a short-lived cache. */
export class Companies {
  private readonly register?: Register;
  private readonly allowances: Allowances;
  private readonly profiles = new LRUCache<string, Promise<Company | null>>({ max: 10_000, ttl: CACHE_MS });
  private readonly blocks = new LRUCache<string, Promise<CompanyHits>>({ max: 500, ttl: CACHE_MS });

  constructor(
    core: Core,
    private readonly store: ReportStore,
  ) {
    const { register } = core.settings.reports;
    this.register = register && new Register(register);
    this.allowances = new Allowances(core.db, register?.rateLimit ?? 0);
  }

  /** As the register has it. The number must be tidy. */
  onRegister(number: string, client: Client): Promise<Company | null> {
    return this.cached(this.profiles, number, client, (register, allowance) => register.company(number, allowance));
  }

  /** A company that has filed is found, by the name it last filed under, even if the register is slow or down. */
  async find(typedNumber: string, client: Client): Promise<Company | null> {
    const number = tidyCompanyNumber(typedNumber);
    if (!number) return null;
    const filed = await this.store.summaryOf(number);
    const current = this.onRegister(number, client);
    if (!filed) return current;
    return (await withDeadline(current, PATIENCE_MS).catch(() => null)) ?? { ...filed, status: null, address: null };
  }

  async search(typed: string, request: PageRequest, skip: number, client: Client): Promise<CompanySearch> {
    if (typed.length > MAX_SEARCH_LENGTH) {
      throw Refusal.because('INVALID', `The search must be ${MAX_SEARCH_LENGTH} characters or fewer`, ['search']);
    }
    const positions = new Map<Company, number>();
    let total = 0;
    const page = await readPage<Company, number>(request, {
      key: z.int().min(0),
      keyOf: (company) => positions.get(company) ?? 0,
      count: () => Promise.resolve(Math.min(total, MAX_HITS)),
      read: async (after = -1, limit) => {
        const text = await this.searchText(typed, client);
        if (!text) return [];
        total = (await this.block(text, 0, client)).total;
        const start = after + 1 + skip;
        const companies = await this.hits(text, start, Math.min(start + limit, total, MAX_HITS), client);
        companies.forEach((company, index) => positions.set(company, start + index));
        return companies;
      },
    });
    return { ...page, truncated: total > MAX_HITS };
  }

  /** Throws unless the register answers and accepts the key. */
  async check(): Promise<void> {
    await this.register?.company('00000000', this.allowances.of('trusted'));
  }

  /** A number typed without its zeros is searched for with them, unless that finds nothing: it may be a name. */
  private async searchText(typed: string, client: Client): Promise<string> {
    const text = typed.trim().replace(/\s+/g, ' ').toLowerCase();
    const number = /^([a-z]{2} ?)?\d{3,8}$/.test(text) ? tidyCompanyNumber(text) : null;
    return number && (await this.block(number, 0, client)).total > 0 ? number : text;
  }

  private async hits(text: string, start: number, end: number, client: Client): Promise<Company[]> {
    const companies: Company[] = [];
    for (let first = start - (start % BLOCK_SIZE); start < end && first < end; first += BLOCK_SIZE) {
      const block = await this.block(text, first, client);
      companies.push(...block.companies.slice(Math.max(start - first, 0), end - first));
    }
    return companies;
  }

  private block(text: string, start: number, client: Client): Promise<CompanyHits> {
    return this.cached(this.blocks, `${start} ${text}`, client, (register, allowance) =>
      register.search(text, start, BLOCK_SIZE, allowance),
    );
  }

  /** Callers share a request in flight. The allowance is spent first, so that one client's refusal is never shared. */
  private async cached<Value>(
    cache: LRUCache<string, Promise<Value>>,
    key: string,
    client: Client,
    ask: (register: Register, allowance: Allowance) => Promise<Value>,
  ): Promise<Value> {
    if (!this.register) {
      throw Refusal.because('NOT_CONFIGURED', 'Companies House is not set up: COMPANIES_HOUSE_API_KEY is missing');
    }
    if (!cache.has(key)) await this.allowances.admit(client);
    let answer = cache.get(key);
    if (!answer) {
      answer = ask(this.register, this.allowances.of(client));
      cache.set(key, answer);
      answer.catch(() => cache.delete(key));
    }
    return answer;
  }
}
