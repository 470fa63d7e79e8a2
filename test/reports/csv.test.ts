import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import pg from 'pg';
import { eventually } from '../support/eventually.js';
import { temporaryFolder } from '../support/servers.js';
import { HEADER_LINE, LONG, publishedRow } from './published-rows.js';
import { file, LONG_FORM, REGIME_3_FORM, SHORT_FORM, startFiling } from './support.js';

let docket, stop, folder;
beforeAll(async () => {
  ({ docket, stop } = await startFiling({}, ['--role', 'api']));
  folder = await temporaryFolder('reports');
});
afterAll(() => stop());

async function load(text) {
  const path = join(folder, 'reports.csv');
  await writeFile(path, text);
  return docket.cli(['import', 'reports', path]);
}
const exported = async () => (await docket.fetch('/export/csv/')).text();
const rowOf = async (id) => Papa.parse(await exported()).data.find((row) => row[0] === String(id));
const read = async (id, fields) => (await docket.query(`{ report(id: ${id}) { ${fields} } }`)).report;

const PUBLISHED = [
  HEADER_LINE,
  publishedRow(2),
  publishedRow(3, LONG),
  publishedRow(4, { ...LONG, 13: 0, 17: 0, 18: 0, 19: 0 }),
  publishedRow(5, { ...LONG, 4: '1918-01-01', 5: '3025-06-30', 13: 4_323_394, 17: 5, 23: -1, 31: '', 20: '' }),
  publishedRow(6, { 8: '00000002', 47: 'Prompt Payment Code' }),
  ...Array.from({ length: 600 }, (_, index) => publishedRow(100 + index, LONG)),
].join('');

test('published rows import, and export again with the same cells', async () => {
  expect(await load(PUBLISHED)).toMatchObject({
    code: 0,
    stdout: '605 imported (1 flagged as implausible), 0 already stored, 0 refused\n',
  });
  const response = await docket.client().fetch('/export/csv/');
  expect(response.headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(response.headers.get('content-disposition')).toMatch(/"\d{4}-\d\d-\d\d-\d{4}-prompt-payments\.csv"/);
  expect(await response.text()).toBe(PUBLISHED);
  expect(await docket.sql('select from docket.messages')).toEqual([]);
});

test('a visitor may download only so often, which stops no other visitor and no key', async () => {
  const proxied = await docket.another({ TRUSTED_PROXIES: '127.0.0.1' }, ['--role', 'api']);
  const download = async (address, headers = {}) => {
    const response = await proxied.client({ ...headers, 'x-forwarded-for': address }).fetch('/export/csv/');
    return response.ok ? (await response.text()) === PUBLISHED : [response.status, await response.json()];
  };
  try {
    expect(await Promise.all(Array.from({ length: 10 }, () => download('192.0.2.1')))).toEqual(Array(10).fill(true));
    expect(await download('192.0.2.1')).toMatchObject([429, { errors: [{ extensions: { code: 'RATE_LIMITED' } }] }]);
    expect([await download('192.0.2.2'), await download('192.0.2.1', docket.headers)]).toEqual([true, true]);
  } finally {
    await proxied.stop();
  }
});

test('slow downloads leave database connections for other requests', async () => {
  const small = await docket.another({ DATABASE_POOL_SIZE: '4' }, ['--role', 'api']);
  const locker = new pg.Client(docket.env.DATABASE_URL);
  await locker.connect();
  try {
    await locker.query('delete from docket.token_buckets');
    await locker.query('begin; lock docket.reports');
    const downloads = Array.from({ length: 6 }, async () => (await small.client().fetch('/export/csv/')).text());
    await eventually(async () =>
      expect(await docket.sql('select from docket.token_buckets where tokens < 5')).toHaveLength(1),
    );
    expect((await small.withKey(['REPORTS_FILE'])).secret).toMatch(/^docket_/);
    await locker.query('commit');
    expect(await Promise.all(downloads)).toEqual(Array(6).fill(PUBLISHED));
  } finally {
    await Promise.all([locker.end(), small.stop()]);
  }
});

test('the API gives what those rows mean, and flags the implausible', async () => {
  const fields =
    'answers { didMakePayments averageDaysToPay poundsPaidLaterThanAgreedTerms retentionAboveSum disputeResolution }';
  const fillers = { poundsPaidLaterThanAgreedTerms: null, retentionAboveSum: null, disputeResolution: '- Ring us' };
  expect((await read(3, fields)).answers).toEqual({ didMakePayments: true, averageDaysToPay: 25, ...fillers });
  expect((await read(4, fields)).answers).toEqual({ didMakePayments: false, averageDaysToPay: null, ...fillers });
  expect(await read(2, 'url supersededBy { id }')).toEqual({
    url: 'https://old.example/report/2',
    supersededBy: { id: '6' },
  });
  const { reports } = await docket.query('{ reports(flagged: true) { nodes { flags } } }');
  expect(reports.nodes.map(({ flags }) => flags.map((flag) => flag.split(':')[0]))).toEqual([
    ['startDate', 'endDate', 'averageDaysToPay', 'percentWithin30Days', 'shortestPaymentPeriod'],
  ]);
});

test('new reports take later ids, and are exported in the published shape with formulas disarmed', async () => {
  const short = await file(
    docket,
    '09990001',
    { ...SHORT_FORM, paymentCodes: '=1+1' },
    { email: 'private@example.com' },
  );
  expect(short.id).toBe('700');
  const cells = await rowOf(700);
  expect(cells).toHaveLength(52);
  expect(cells.slice(1, 5)).toEqual(['Regime-1', 'None', '2023-01-01', '2023-06-30']);
  expect(cells.slice(6)).toEqual([
    ...['Example Widgets Ltd', '09990001', 'False', 'False', 'False', 'False'],
    ...[...Array(34).fill(''), "'=1+1", '', '', '', '', short.url],
  ]);

  const unpaid = await rowOf((await file(docket, '09990001', { ...LONG_FORM, didMakePayments: false })).id);
  expect(unpaid.slice(8, 22).join()).toBe('True,False,False,False,,,,,,,,0,12,0');
  const third = await rowOf((await file(docket, '09990001', REGIME_3_FORM)).id);
  expect([...third.slice(1, 3), ...third.slice(8, 22)].join()).toBe(
    'Regime-3,2025-04-01,True,True,True,True,34,6000000000,300,100,60,30,10,120,12,2',
  );
  expect(third.slice(30, 45).join()).toBe(
    'False,True,True,Roofing,True,50000,True,5,False,,On completion,False,,140,3',
  );
});

test('a rerun changes nothing; bad rows are named, good ones kept, and no report is overwritten', async () => {
  const before = await exported();
  const rows = [
    publishedRow(3, { ...LONG, 13: 26 }),
    publishedRow(800, { 4: 'soon', 9: 'Maybe', 52: 'javascript:alert(1)' }),
    publishedRow(801),
    publishedRow(801, { 7: 'Another Ltd' }),
    '802,Regime-1\r\n',
  ];
  const { code, stdout, stderr } = await load(before + rows.join(''));
  expect([code, stdout]).toEqual([1, '1 imported (0 flagged as implausible), 608 already stored, 4 refused\n']);
  for (const line of [
    'Row 610, column "Report Id": A different report already has the id 3',
    'Row 611, column "Start date": "soon" is not a date',
    'Row 611, column "Qualifying contracts in reporting period": "Maybe" is not True or False',
    'Row 611, column "URL"',
    'Row 613, column "Report Id"',
    'Row 614: The header has 52 cells, but the row has 2',
  ]) {
    expect(stderr).toContain(line);
  }
  expect(await exported()).toBe(before + publishedRow(801));
});

test('a file saved again by a spreadsheet gives the same report', async () => {
  const saved = publishedRow(900, { 4: '01/01/2018', 5: '30/06/2018', 6: '02/07/2018', 8: 900, 9: 'FALSE' });
  expect((await load(`\ufeffPayment reports\n\n${HEADER_LINE.toUpperCase()}${saved}`.replaceAll(',', ';'))).code).toBe(
    0,
  );
  expect(await exported()).toContain(publishedRow(900, { 6: '2018-07-02' }));
});

test('"No" and "None" mean no answer in any case, and are exported as they came', async () => {
  const row = publishedRow(910, { 3: 'NONE', 47: 'no ' });
  expect((await load(HEADER_LINE + row)).code).toBe(0);
  expect((await read(910, 'answers { financialYearStart paymentCodes }')).answers).toEqual({
    financialYearStart: null,
    paymentCodes: null,
  });
  expect(await exported()).toContain(row);
});

test('the report filed last supersedes the others, whatever their ids', async () => {
  const filedOn = { 920: '2018-07-01', 921: '2018-07-03', 922: '2018-07-02' };
  await load(
    HEADER_LINE +
      Object.entries(filedOn)
        .map(([id, day]) => publishedRow(id, { 6: day, 8: '00000920' }))
        .join(''),
  );
  const reports = await Promise.all([920, 921, 922].map((id) => read(id, 'supersededBy { id }')));
  expect(reports.map(({ supersededBy }) => supersededBy?.id)).toEqual(['921', undefined, '921']);
});

test('the export goes on past whole batches of archived reports', async () => {
  const before = await exported();
  const rows = Array.from({ length: 1201 }, (_, index) => publishedRow(2000 + index));
  expect((await load(HEADER_LINE + rows.join(''))).stdout).toMatch(/^1201 imported/);
  await docket.sql('update docket.reports set archived_at = now() where id between 2000 and 3199');
  expect(await exported()).toBe(before + rows.at(-1));
});

test('filing goes on after the highest id that can be imported', async () => {
  await load(HEADER_LINE + publishedRow(999_999_999, { 8: '00000999' }));
  expect((await file(docket, '09990001')).id).toBe('1000000000');
});

test('a file that is not an export is refused whole', async () => {
  expect(await load('name,number\nA,1\n')).toMatchObject({ code: 1, stderr: expect.stringContaining('"Report Id"') });
});
