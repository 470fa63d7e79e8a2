import { purgeOlderThan } from '../../db/in-batches.js';
import type { Actor } from '../access/actor.js';
import type { Area, Concern, Core, Holding, OutsideService, SearchHit, Throughput } from '../area.js';
import type { Messages } from '../messages/index.js';
import { filerWithEmail, isStaff } from './access.js';
import { Archive } from './archive.js';
import { Companies } from './companies.js';
import { Downloads } from './downloads.js';
import { Drafts } from './drafts.js';
import { Filing } from './filing.js';
import { Notices } from './notices.js';
import { referenceOf } from './report.js';
import { SignIn } from './sign-in.js';
import { ReportStore } from './store.js';

const SEARCH_HITS = 10;

export class Reports implements Area {
  readonly store: ReportStore;
  readonly companies: Companies;
  readonly downloads: Downloads;
  readonly drafts: Drafts;
  readonly notices: Notices;
  readonly filing: Filing;
  readonly archive: Archive;
  /** Absent when it has no settings. */
  readonly signIn?: SignIn;

  constructor(
    private readonly core: Core,
    { messages }: { messages: Messages },
  ) {
    const { signIn } = core.settings.reports;
    this.store = new ReportStore(core);
    this.companies = new Companies(core, this.store);
    this.downloads = new Downloads(core);
    this.notices = new Notices(core, messages.outbox);
    this.signIn = signIn && new SignIn(core, signIn);
    this.drafts = new Drafts(core, this.signIn);
    this.filing = new Filing(core, this);
    this.archive = new Archive(core, this.notices);
  }

  async purge(signal: AbortSignal): Promise<void> {
    const { db, settings } = this.core;
    await this.signIn?.purge(signal);
    await this.drafts.purge(signal);
    await purgeOlderThan(db, 'docket.report_filers', 'filed_at', settings.reports.filerDays, signal);
  }

  concerns(): Promise<Concern[]> {
    const closed = { kind: 'FILING_CLOSED', summary: 'Filing is closed by MAINTENANCE', count: 1, since: null };
    return Promise.resolve(this.core.settings.reports.maintenance ? [closed] : []);
  }

  async throughput(since: Date): Promise<Throughput[]> {
    const hours = await this.core.db.rows<{ hour: Date; count: number }>(
      `select date_trunc('hour', filed_at) as hour, count(*) from docket.reports
       where filed_at between $1 and now() group by hour order by hour`,
      [since],
    );
    return [{ name: 'Reports filed', hours }];
  }

  outsideServices(): OutsideService[] {
    return [
      {
        name: 'Companies House',
        check: this.core.settings.reports.register && (() => this.companies.check()),
        advice: 'Check COMPANIES_HOUSE_API_KEY and COMPANIES_HOUSE_API_HOSTNAME',
      },
    ];
  }

  async search(text: string, actor: Actor): Promise<SearchHit[]> {
    const states = isStaff(actor) ? [false, true] : [false];
    const pages = await Promise.all(
      states.map((archived) => this.store.list({ first: SEARCH_HITS }, { search: text, archived })),
    );
    return pages
      .flatMap((page) => page.nodes)
      .slice(0, SEARCH_HITS)
      .map(({ id, companyName, startDate, endDate, archivedAt }) => ({
        kind: 'Report',
        id: String(id),
        title: `${referenceOf(id)}: ${companyName}, ${startDate} to ${endDate}${archivedAt ? ' (archived)' : ''}`,
      }));
  }

  async holdings(email: string): Promise<Holding[]> {
    const held = await this.core.db.one<Record<'reports' | 'drafts' | 'sessions', number>>(
      `select (select count(*) from docket.report_filers where lower(email) = $1) as reports,
              (select count(*) from docket.report_drafts where filer = $2) as drafts,
              (select count(*) from docket.filer_sessions where lower(email) = $1) as sessions`,
      [email, filerWithEmail(email)],
    );
    return [
      {
        kind: 'Published reports',
        count: held.reports,
        keptBecause: 'They are a public record, and do not show the address',
      },
      { kind: 'Filer addresses on reports', count: held.reports, keptBecause: null },
      { kind: 'Draft reports', count: held.drafts, keptBecause: null },
      { kind: 'Filing sessions', count: held.sessions, keptBecause: null },
    ];
  }

  async erase(email: string): Promise<void> {
    await this.signIn?.signOutEverywhere(email);
    await this.core.db.run(
      `with drafts as (delete from docket.report_drafts where filer = $2)
       delete from docket.report_filers where lower(email) = $1`,
      [email, filerWithEmail(email)],
    );
  }
}
