import { FILE, filing, SHORT_FORM } from '../../reports/support.js';
import { insist, PAGE_INFO } from '../callers.js';
import { compareArrivals, type Breach, type Load } from '../guarantees.js';
import type { Rig } from '../rig.js';
import type { Subscribers } from './subscribers.js';

const LIST = `query ($after: String) { reports(first: 100, after: $after) { nodes { id companyNumber } ${PAGE_INFO} } }`;

/** Companies that each file one report, trying again with the same idempotency key, and watch for its confirmation. */
export class FilingsLoad implements Load {
  private readonly filed: { id: string; company: string; email: string }[] = [];
  private begun = 0;

  constructor(
    private readonly rig: Rig,
    private readonly subscribers: Subscribers,
  ) {}

  async step(): Promise<void> {
    const company = `0999${String(++this.begun).padStart(4, '0')}`;
    const email = `filer-${company}@example.com`;
    const variables = filing(company, SHORT_FORM, { email });
    const { report } = await insist(() => this.rig.callers.call(FILE, variables));
    this.filed.push({ id: report.id, company, email });
    this.subscribers.watchMessage(report.confirmation.id);
  }

  async check(): Promise<Breach[]> {
    const reports = await this.rig.callers.all(LIST);
    const stored = this.filed.flatMap(({ id, company }): Breach[] => {
      const ids = reports.filter(({ companyNumber }) => companyNumber === company).map((report) => report.id);
      if (!ids.includes(id)) return [{ guarantee: 'write lost', detail: `report ${id}` }];
      return ids.length > 1 ? [{ guarantee: 'write doubled', detail: `reports ${ids.join(', ')}` }] : [];
    });
    const arrived = this.rig.notify.emails.map(({ to }) => to).filter((to) => to.startsWith('filer-'));
    return [...stored, ...compareArrivals('e-mail', new Map(this.filed.map(({ email }) => [email, 'once'])), arrived)];
  }

  counts() {
    return { filings: this.filed.length };
  }
}
