import DataLoader from 'dataloader';
import { z } from 'zod';
import type { Id } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadOne } from '../../db/loaders.js';
import { readPage, type Page, type PageRequest } from '../../db/paging.js';
import type { Core } from '../area.js';
import { tidyCompanyNumber } from './company-number.js';
import type { Day } from './days.js';
import { MAX_REPORT_ID, readReportId, REPORT_TOPIC, type Report } from './report.js';

export interface ReportFilter {
  companyNumber?: string | null;
  /** The start of each word of a company's name, or its number, or a report's reference. */
  search?: string | null;
  archived?: boolean | null;
  flagged?: boolean | null;
}

interface CompanyPage {
  companyNumber: string;
  beforeEnd?: Day;
  beforeId?: number;
  skip: number;
  take: number;
}

export const PUBLISHED_COLUMNS = `r.id, r.company_number as "companyNumber", r.company_name as "companyName", r.regime,
  r.filing_date as "filingDate", r.answers, r.imported_url as "importedUrl", r.imported_cells as "importedCells"`;

// Superseding is worked out on reading, so it is right whatever the order of filing, importing and archiving.
const COLUMNS = `${PUBLISHED_COLUMNS}, r.start_date as "startDate", r.end_date as "endDate", r.filed_at as "filedAt",
  r.flags, r.archived_at as "archivedAt", f.filer, f.email as "filerEmail",
  (select later.id from docket.reports later
   where (later.company_number, later.end_date, later.start_date) = (r.company_number, r.end_date, r.start_date)
     and later.archived_at is null and (later.filing_date, later.id) > (r.filing_date, r.id)
   order by later.filing_date desc, later.id desc limit 1) as "supersededById"`;

const WITH_FILER = 'left join docket.report_filers f on f.report_id = r.id';

const reportId = z.int().min(0).max(MAX_REPORT_ID);

/** Reads reports. Who may see one is the caller's check. */
export class ReportStore {
  readonly find: (id: Id) => Promise<Report | null>;
  readonly follower: Follower<Report>;
  /** How many reports a company has, and its name on the latest. Null if it has none. */
  readonly summaryOf: (companyNumber: string) => Promise<{ number: string; name: string; count: number } | null>;
  private readonly companyPages = new DataLoader<CompanyPage, Report[]>((pages) => this.readCompanyPages(pages), {
    cache: false,
  });

  constructor(private readonly core: Core) {
    const { db, changes } = core;
    const load = loadOne<Report>({
      read: (ids) => db.prepared(`select ${COLUMNS} from docket.reports r ${WITH_FILER} where r.id = any($1)`, [ids]),
      keyOf: (report) => report.id,
    });
    this.find = async (id) => {
      const number = readReportId(String(id));
      return number === null ? null : load(number);
    };
    this.follower = new Follower(changes, REPORT_TOPIC, this.find);
    this.summaryOf = loadOne({
      read: (numbers) =>
        db.prepared<{ number: string; name: string; count: number }>(
          `select company_number as number, (array_agg(company_name order by filed_at desc))[1] as name, count(*)
           from docket.reports where company_number = any($1) and archived_at is null group by company_number`,
          [numbers],
        ),
      keyOf: (summary) => summary.number,
    });
  }

  /** Newest first. */
  list(page: PageRequest, filter: ReportFilter): Promise<Page<Report>> {
    const { where, values } = conditions(filter);
    const { db } = this.core;
    return readPage<Report, number>(page, {
      key: reportId,
      keyOf: (report) => report.id,
      read: (after, limit) =>
        db.rows(
          `select ${COLUMNS} from (
             select * from docket.reports where ${where} and ($6::int is null or id < $6) order by id desc limit $7
           ) r ${WITH_FILER} order by r.id desc`,
          [...values, after, limit],
        ),
      count: async () =>
        (await db.one<{ count: number }>(`select count(*) from docket.reports where ${where}`, values)).count,
    });
  }

  /** Latest period first, without archived reports. The pages of many companies share one statement. */
  ofCompany(companyNumber: string, page: PageRequest, skip = 0): Promise<Page<Report>> {
    return readPage<Report, [Day, number]>(page, {
      key: z.tuple([z.iso.date().refine((day) => !day.startsWith('0000')), reportId]),
      keyOf: (report) => [report.endDate, report.id],
      read: (after, take) =>
        this.companyPages.load({ companyNumber, beforeEnd: after?.[0], beforeId: after?.[1], skip, take }),
      count: async () => (await this.summaryOf(companyNumber))?.count ?? 0,
    });
  }

  private async readCompanyPages(pages: readonly CompanyPage[]): Promise<Report[][]> {
    const rows = await this.core.db.prepared<Report & { page: number }>(
      `select wanted.page, ${COLUMNS}
       from json_to_recordset($1)
         wanted(page int, "companyNumber" text, "beforeEnd" date, "beforeId" int, skip int, take int)
       cross join lateral (
         select * from docket.reports
         where company_number = wanted."companyNumber" and archived_at is null
           and (end_date, id) < (coalesce(wanted."beforeEnd", 'infinity'), coalesce(wanted."beforeId", 0))
         order by end_date desc, id desc offset wanted.skip limit wanted.take
       ) r ${WITH_FILER}
       order by r.end_date desc, r.id desc`,
      [JSON.stringify(pages.map((page, index) => ({ ...page, page: index })))],
    );
    const found = pages.map((): Report[] => []);
    for (const row of rows) found[row.page]?.push(row);
    return found;
  }
}

function conditions({ companyNumber, search, archived, flagged }: ReportFilter): { where: string; values: unknown[] } {
  const text = search?.replaceAll('\0', '').trim().slice(0, 200) ?? '';
  const words = text.split(/\s+/).map((word) => `'${word.replace(/['\\]/g, ' ')}':*`);
  const where = [
    `archived_at is ${archived ? 'not null' : 'null'}`,
    flagged == null ? 'true' : `flags ${flagged ? '<>' : '='} '{}'`,
    '($1::text is null or company_number = $1)',
    `(not $2 or company_number = $3 or id = $4 or name_words @@ to_tsquery('simple', $5))`,
  ].join(' and ');
  const company = companyNumber == null ? null : (tidyCompanyNumber(companyNumber) ?? '');
  return {
    where,
    values: [company, text !== '', tidyCompanyNumber(text), readReportId(text), text ? words.join(' & ') : null],
  };
}
