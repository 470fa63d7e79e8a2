import { csvLine, type CsvValue } from '../../../support/csv/index.js';
import { FIELDS, type AnyAnswers, type Field, type FieldName, type Value } from '../form/answers.js';
import { REGIMES, type Column, type Regime } from '../form/field.js';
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

interface OwnColumn extends Column {
  cell: (report: PublishedReport, siteUrl: string) => CsvValue;
}

const OWN_COLUMNS: OwnColumn[] = [
  { position: 1, header: HEADERS.id, cell: (report) => report.id },
  { position: 2, header: HEADERS.regime, cell: (report) => `Regime-${report.regime}` },
  { position: 6, header: HEADERS.filingDate, cell: (report) => report.filingDate },
  { position: 7, header: HEADERS.companyName, cell: (report) => report.companyName },
  { position: 8, header: HEADERS.companyNumber, cell: (report) => report.companyNumber },
  { position: 52, header: HEADERS.url, cell: urlOf },
];

const COLUMNS = [...OWN_COLUMNS, ...PUBLISHED_FIELDS.map(({ column }) => column)].sort(
  (a, b) => a.position - b.position,
);

export const ALL_HEADERS = COLUMNS.map((column) => column.header);

/** The columns of the government's export, which ends with the URL. An import can do without any added after it. */
export const REQUIRED_HEADERS = ALL_HEADERS.slice(0, ALL_HEADERS.indexOf(HEADERS.url) + 1);

const PLACES = new Map<string, number>(PUBLISHED_FIELDS.map(({ name, column }) => [name, column.position - 1]));

/** For each regime, the cells of a short and of a long form that has no answers. */
const UNANSWERED = REGIMES.map((regime) => ({
  short: unansweredCells(regime, false),
  long: unansweredCells(regime, true),
}));

export function reportLine(report: PublishedReport, siteUrl: string): string {
  const cells = answerCells(report);
  if (report.importedCells) fill(cells, report.importedCells);
  for (const { position, cell } of OWN_COLUMNS) cells[position - 1] = cell(report, siteUrl);
  return csvLine(cells);
}

/** A row with only the answers' columns filled. Most are unanswered, so it starts from a row that has none. */
export function answerCells({ answers, regime }: Pick<PublishedReport, 'answers' | 'regime'>): CsvValue[] {
  const unanswered = UNANSWERED[regime - 1]![answers.hasQualifyingContracts ? 'long' : 'short'];
  const cells = unanswered.slice();
  // The first regime's rows never show a financial year, although a filer may have given one.
  fill(cells, regime === 1 && answers.financialYearStart ? { ...answers, financialYearStart: null } : answers);
  return cells;
}

function fill(cells: CsvValue[], values: AnyAnswers): void {
  for (const name in values) {
    const place = PLACES.get(name);
    const value = values[name as FieldName];
    if (place !== undefined && value != null) cells[place] = valueCell(value);
  }
}

export function valueCell(value: Value): string | number {
  if (typeof value !== 'boolean') return value;
  return value ? 'True' : 'False';
}

function unansweredCells(regime: Regime, isLong: boolean): CsvValue[] {
  const cells: CsvValue[] = COLUMNS.map(() => '');
  for (const field of PUBLISHED_FIELDS) cells[field.column.position - 1] = unansweredCell(field, regime, isLong);
  return cells;
}

function unansweredCell(field: PublishedField, regime: Regime, isLong: boolean): string {
  if (field.column.unanswered !== undefined) return field.column.unanswered;
  if (!isLong) return '';
  if (field.kind === 'yesNo') return 'False';
  return regime < field.regime ? (field.column.filler ?? '') : '';
}
