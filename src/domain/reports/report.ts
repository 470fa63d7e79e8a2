import type { Day } from './days.js';
import type { Answers, FieldName } from './form/answers.js';
import type { Regime } from './form/field.js';

/** What the CSV export shows of a report. */
export interface PublishedReport {
  id: number;
  companyNumber: string;
  /** At the time of filing. */
  companyName: string;
  regime: Regime;
  filingDate: Day;
  answers: Answers;
  /** Where an imported report was first published. */
  importedUrl: string | null;
  /** Cells of an imported row that its answers would not give back, such as zeros that stand for no payments. */
  importedCells: Partial<Record<FieldName, string>> | null;
}

export interface Report extends PublishedReport {
  startDate: Day;
  endDate: Day;
  filedAt: Date;
  /** As `filerOf` names them. Null for an import, and once purged. */
  filer: string | null;
  filerEmail: string | null;
  /** What is implausible in an imported report. */
  flags: string[];
  archivedAt: Date | null;
  /** The latest report for the same company and period, if that is another one. */
  supersededById: number | null;
}

export const REPORT_TOPIC = 'report';
export const MAX_REPORT_ID = 2 ** 31 - 1;

export function referenceOf(id: number): string {
  return String(id).padStart(5, '0');
}

/** Null if no report could have this id. A reference is an id too. */
export function readReportId(text: string): number | null {
  return /^\d+$/.test(text) && Number(text) <= MAX_REPORT_ID ? Number(text) : null;
}

export function urlOf(report: Pick<PublishedReport, 'id' | 'importedUrl'>, siteUrl: string): string {
  return report.importedUrl ?? `${siteUrl}/report/${report.id}`;
}
