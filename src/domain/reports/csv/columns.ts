import { csvLine, type CsvValue } from '../../../support/csv/index.js';
import { FIELDS, type Field, type Value } from '../form/answers.js';
import type { Column } from '../form/field.js';
import { urlOf, type PublishedReport } from '../report.js';

/** The columns that are not answers. */
export const HEADERS = {
  id: 'Report Id',
  regime: 'Policy Regime',
  filingDate: 'Filing date',
  companyName: 'Company',
  companyNumber: 'Company number',
  url: 'URL',
} as const;

export type PublishedField = Field & { column: Column };

export const PUBLISHED_FIELDS = FIELDS.filter((field): field is PublishedField => field.column !== undefined);

interface ExportColumn extends Column {
  cell: (report: PublishedReport, siteUrl: string) => CsvValue;
}

const COLUMNS = (
  [
    { position: 1, header: HEADERS.id, cell: (report) => report.id },
    { position: 2, header: HEADERS.regime, cell: (report) => `Regime-${report.regime}` },
    { position: 6, header: HEADERS.filingDate, cell: (report) => report.filingDate },
    { position: 7, header: HEADERS.companyName, cell: (report) => report.companyName },
    { position: 8, header: HEADERS.companyNumber, cell: (report) => report.companyNumber },
    { position: 52, header: HEADERS.url, cell: urlOf },
    ...PUBLISHED_FIELDS.map((field) => ({
      ...field.column,
      cell: (report: PublishedReport) => report.importedCells?.[field.name] ?? answerCell(field, report),
    })),
  ] satisfies ExportColumn[] as ExportColumn[]
).sort((a, b) => a.position - b.position);

export const ALL_HEADERS = COLUMNS.map((column) => column.header);

/** The columns of the government's export, which ends with the URL. An import can do without any added after it. */
export const REQUIRED_HEADERS = ALL_HEADERS.slice(0, ALL_HEADERS.indexOf(HEADERS.url) + 1);

export function reportLine(report: PublishedReport, siteUrl: string): string {
  return csvLine(COLUMNS.map((column) => column.cell(report, siteUrl)));
}

type Answered = Pick<PublishedReport, 'answers' | 'regime'>;

export function answerCell(field: PublishedField, report: Answered): string | number {
  const value = report.answers[field.name];
  // The first regime's rows never show a financial year, although a filer may have given one.
  const hidden = field.name === 'financialYearStart' && report.regime === 1;
  return value == null || hidden ? unansweredCell(field, report) : valueCell(value);
}

export function valueCell(value: Value): string | number {
  if (typeof value !== 'boolean') return value;
  return value ? 'True' : 'False';
}

function unansweredCell({ column, kind, regime }: PublishedField, report: Answered): string {
  if (column.unanswered !== undefined) return column.unanswered;
  if (!report.answers.hasQualifyingContracts) return '';
  if (kind === 'yesNo') return 'False';
  return report.regime < regime ? (column.filler ?? '') : '';
}
