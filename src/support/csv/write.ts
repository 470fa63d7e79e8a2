export type CsvValue = string | number | null | undefined;

// Leading apostrophes are matched too, so that escaping can be undone exactly.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** One row, with its line end. Text that a spreadsheet would run as a formula gains an apostrophe; numbers do not. */
export function csvLine(values: readonly CsvValue[]): string {
  return `${values.map(csvCell).join()}\r\n`;
}

/** Takes off the apostrophe that `csvLine` adds. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

function csvCell(value: CsvValue): string {
  if (typeof value === 'number') return String(value);
  if (!value) return '';
  // The commonest cells by far.
  if (value === 'False' || value === 'True') return value;
  const text = FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
