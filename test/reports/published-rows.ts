import { csvLine } from '../../src/support/csv/index.js';

/** As the government publishes them: other people's scripts rely on these names and their order. */
const HEADERS = [
  'Report Id',
  'Policy Regime',
  'Financial period start date',
  'Start date',
  'End date',
  'Filing date',
  'Company',
  'Company number',
  'Qualifying contracts in reporting period',
  'Payments made in reporting period',
  'Qualifying construction contracts in reporting period',
  'Construction contracts have retention clauses',
  'Average time to pay',
  'Total value invoices paid within 30 days',
  'Total value invoices paid between 31 and 60 days',
  'Total value invoices paid later than 60 days',
  '% Invoices paid within 30 days',
  '% Invoices paid between 31 and 60 days',
  '% Invoices paid later than 60 days',
  'Total value invoices paid later than agreed terms',
  '% Invoices not paid within agreed terms',
  '% Invoices not paid due to dispute',
  'Shortest (or only) standard payment period',
  'Longest standard payment period',
  'Standard payment terms',
  'Payment terms have changed',
  'Suppliers notified of changes',
  'Maximum contractual payment period',
  'Maximum contractual payment period information',
  'Other information payment terms',
  'Retention clauses included in all construction contracts',
  'Retention clauses included in standard payment terms',
  'Retention clauses are used in specific circumstances',
  'Description of specific circumstances for retention clauses',
  'Retention clauses used above a specific sum',
  'Value above which retention clauses are used',
  'Retention clauses are at a standard rate',
  'Retention clauses standard rate percentage',
  'Retention clauses have parity with client',
  'Description of parity policy',
  'Retention clause money release description',
  'Retention clause money release is staged',
  'Description of stages for money release',
  'Retention value compared to client retentions as %',
  'Retention value compared to total payments as %',
  'Dispute resolution process',
  'Participates in payment codes',
  'E-Invoicing offered',
  'Supply-chain financing offered',
  'Policy covers charges for remaining on supplier list',
  'Charges have been made for remaining on supplier list',
  'URL',
];

export const HEADER_LINE = csvLine(HEADERS);

const SHORT = {
  2: 'Regime-1',
  3: 'None',
  4: '2018-01-01',
  5: '2018-06-30',
  6: '2018-07-20',
  9: 'False',
  10: 'False',
  11: 'False',
  12: 'False',
  47: 'No',
};
const FLAGS = Object.fromEntries([31, 32, 33, 35, 37, 39, 42, 49, 50, 51].map((column) => [column, 'False']));

/** What makes a row a long form of the first regime, as it is published: with fillers, and "no payments" beside statistics. */
export const LONG = {
  ...FLAGS,
  ...{ 9: 'True', 13: 25, 17: 77, 18: 20, 19: 3, 20: 0, 21: 9, 22: 0, 23: 30, 28: 60, 48: 'True' },
  25: ' Thirty days, "net".\n\tNo more ',
  46: '- Ring us',
};

/** An invented row of the export. `cells` is keyed by column, counted from 1. */
export function publishedRow(id, cells = {}) {
  const row = {
    ...SHORT,
    1: id,
    7: `Invented ${id} Ltd`,
    8: String(id).padStart(8, '0'),
    52: `https://old.example/report/${id}`,
    ...cells,
  };
  return csvLine(HEADERS.map((_, index) => row[index + 1]));
}
