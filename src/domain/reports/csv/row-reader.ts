import {
  readBoolean,
  readDate,
  readText,
  readWholeNumber,
  SpellingError,
  unescapeFormula,
  type CsvRow,
  type CsvTable,
} from '../../../support/csv/index.js';
import { tidyCompanyNumber } from '../company-number.js';
import type { Day } from '../days.js';
import { FIELDS, isAsked, type Answers, type AnyAnswers, type Value } from '../form/answers.js';
import { REGIMES, type Regime } from '../form/field.js';
import { checkAnswers, type Calendar } from '../form/validation.js';
import type { PublishedReport } from '../report.js';
import { answerCells, HEADERS, PUBLISHED_FIELDS, valueCell, type PublishedField } from './columns.js';

export interface ImportedReport extends PublishedReport {
  startDate: Answers['startDate'];
  endDate: Answers['endDate'];
  flags: string[];
}

export interface RowProblem {
  row: number;
  /** Null if it is the whole row. */
  column: string | null;
  message: string;
}

interface Cell<Read> {
  header: string;
  position: number;
  required: boolean;
  read: (text: string) => Read;
}

/** A row's answers as written, in the order of PUBLISHED_FIELDS. Undefined is an empty cell. */
type Written = (Value | undefined)[];

/** It leaves room for the reports that are filed afterwards. */
const MAX_IMPORTED_ID = 999_999_999;

const PAYMENT_TIMES = PUBLISHED_FIELDS.flatMap(({ when, regime }, index) =>
  when === 'didMakePayments' && regime === 1 ? [index] : [],
);

/** The export leaves these out, or writes "no" as an empty cell. */
const MAY_BE_BLANK = FIELDS.filter(({ column, kind }) => !column || kind === 'conditional').map(({ name }) => name);

/** Gives a function that turns a row of the published export back into a report, or says what is wrong with it. */
export function rowReader(table: CsvTable, dutyStart: Day): (row: CsvRow) => ImportedReport | RowProblem[] {
  const cell = <Read>(header: string, read: (text: string) => Read, required = true): Cell<Read> => ({
    header,
    position: table.indexOf(header),
    required,
    read,
  });
  const readDay = remembering((text) => readDate(text, table.dateOrder));
  const cells = {
    id: cell(HEADERS.id, readId),
    regime: cell(HEADERS.regime, remembering(readRegime)),
    filingDate: cell(HEADERS.filingDate, readDay),
    companyName: cell(HEADERS.companyName, readText),
    companyNumber: cell(HEADERS.companyNumber, readCompanyNumber),
    url: cell(HEADERS.url, readUrl, false),
    answers: PUBLISHED_FIELDS.map((field) =>
      cell(field.column.header, readerOf(field, readDay), ['startDate', 'endDate'].includes(field.name)),
    ),
  };

  return (row) => {
    if (row.problem) return [{ row: row.number, column: null, message: row.problem }];
    const problems: RowProblem[] = [];
    const id = readCell(row, cells.id, problems);
    const regime = readCell(row, cells.regime, problems);
    const filingDate = readCell(row, cells.filingDate, problems);
    const companyName = readCell(row, cells.companyName, problems);
    const companyNumber = readCell(row, cells.companyNumber, problems);
    const written = cells.answers.map((answer) => readCell(row, answer, problems));
    const importedUrl = readCell(row, cells.url, problems) ?? null;
    if (!id || !regime || !filingDate || !companyName || !companyNumber || problems.length > 0) return problems;

    const answers = interpret(written, regime);
    const importedCells = differences(written, { answers, regime });
    const flags = implausibleIn(answers, regime, { today: filingDate, dutyStart });
    const { startDate, endDate } = answers;
    return {
      id,
      regime,
      startDate,
      endDate,
      filingDate,
      companyName,
      companyNumber,
      importedUrl,
      answers,
      importedCells,
      flags,
    };
  };
}

/** For a column with few different cells, which then need reading only once. */
function remembering<Read>(read: (text: string) => Read): (text: string) => Read {
  const known = new Map<string, Read>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      value = read(text);
      // A longer one may be a slice, which would keep its part of the file in memory.
      if (text.length <= 12 && known.size < 10_000) known.set(text, value);
    }
    return value;
  };
}

function readCell<Read>(row: CsvRow, cell: Cell<Read>, problems: RowProblem[]): Read | undefined {
  const text = row.cells[cell.position];
  try {
    if (text?.trim()) return cell.read(unescapeFormula(text));
    if (cell.required) problems.push({ row: row.number, column: cell.header, message: 'The cell is empty' });
  } catch (error) {
    if (!(error instanceof SpellingError)) throw error;
    problems.push({ row: row.number, column: cell.header, message: error.message });
  }
  return undefined;
}

/** Text keeps its spaces, as published. */
function readerOf(field: PublishedField, readDay: (text: string) => Day): (text: string) => Value {
  if (field.kind === 'yesNo') return readBoolean;
  if (field.kind === 'number') return readWholeNumber;
  return (text) => (field.kind === 'date' && !meansNoAnswer(field, text) ? readDay(text) : text);
}

/** Whether it is the column's word for no answer, such as `None`, in any case. */
function meansNoAnswer({ column }: PublishedField, value: Value): boolean {
  if (column.unanswered === undefined || typeof value !== 'string') return false;
  return column.unanswered.toLowerCase() === value.trim().toLowerCase();
}

/** The answers that a row stands for, without its fillers. */
function interpret(written: Written, regime: Regime): Answers {
  // Early reports say that no payments were made beside real statistics, and give zeros when none were.
  const hasStatistics = PAYMENT_TIMES.some((index) => written[index]);
  const answers: AnyAnswers = {};
  PUBLISHED_FIELDS.forEach((field, index) => {
    const value = field.name === 'didMakePayments' && hasStatistics ? true : written[index];
    if (value === undefined || meansNoAnswer(field, value)) return;
    if (value || isAsked(field, answers, regime)) answers[field.name] = value;
  });
  return answers as Answers;
}

function differences(
  written: Written,
  report: Pick<PublishedReport, 'answers' | 'regime'>,
): PublishedReport['importedCells'] {
  let cells: PublishedReport['importedCells'] = null;
  const exportedCells = answerCells(report);
  PUBLISHED_FIELDS.forEach((field, index) => {
    const value = written[index];
    const cell = value === undefined ? '' : valueCell(value);
    const exported = exportedCells[field.column.position - 1];
    if (cell !== exported && String(cell) !== String(exported)) (cells ??= {})[field.name] = String(cell);
  });
  return cells;
}

/** What the form would have refused on the day the report was filed. */
function implausibleIn(answers: Answers, regime: Regime, calendar: Calendar): string[] {
  return checkAnswers(answers, calendar, regime)
    .problems.filter(({ field, code }) => code === 'INVALID' || !MAY_BE_BLANK.includes(field))
    .map(({ field, code, message }) => `${field}: ${code === 'REQUIRED' ? 'No answer' : message}`);
}

function readId(text: string): number {
  const id = readWholeNumber(text);
  if (id < 1 || id > MAX_IMPORTED_ID) throw new SpellingError(text, `is not an id from 1 to ${MAX_IMPORTED_ID}`);
  return id;
}

function readRegime(text: string): Regime {
  const [, digit] = /^(?:regime\W*)?(\d+)$/i.exec(text.trim()) ?? [];
  const regime = REGIMES.find((known) => known === Number(digit));
  if (!regime) throw new SpellingError(text, `is not Regime-1 to Regime-${REGIMES.length}`);
  return regime;
}

function readCompanyNumber(text: string): string {
  const number = tidyCompanyNumber(text);
  if (!number) throw new SpellingError(text, 'is not a company number');
  return number;
}

function readUrl(text: string): string {
  if (!/^https?:\/\/\S+$/i.test(text.trim())) throw new SpellingError(text, 'is not an http or https address');
  return text.trim();
}
