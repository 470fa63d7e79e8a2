export { headerKey } from './layout.js';
export { openCsv, type CsvRow, type CsvTable } from './read.js';
export { CsvError } from './records.js';
export { readBoolean, readDate, readText, readWholeNumber, SpellingError, type DateOrder } from './spellings.js';
export { csvLine, unescapeFormula, type CsvValue } from './write.js';
