import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { csvLine, openCsv, readDate, readWholeNumber, unescapeFormula } from '../../src/support/csv/index.js';

const chunksOf = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );

async function read(text: string | Buffer, required = ['reference']) {
  const table = await openCsv(chunksOf(Buffer.from(text), 1021), required);
  const rows = [];
  for await (const row of table.rows) rows.push(row);
  return { ...table, rows };
}

describe('reading a table', () => {
  test.each([
    ['commas', 'reference,full name\n007,"Bond, J"\n'],
    ['semicolons', 'reference;full name\r\n007;Bond, J'],
    ['tabs and old Mac line ends', 'reference\tfull name\r007\tBond, J\r'],
    ['a byte-order mark', '\ufeff"reference",full name\n007,"Bond, J"'],
    ['titles', 'sep=,\nReference,\nCases; by reference\n\nreference,full name\n007,"Bond, J"'],
    ['empty rows', 'reference,full name\n\n  \n007,"Bond, J"\n,\n,\n'],
    ['padded separators', 'reference, full name\n007, "Bond, J"'],
    ['a padded header only', 'reference, full name\n007,"Bond, J"'],
    ['mixed line ends', 'full name,reference\n\r\n"Bond, J",007\r\n'],
    ['other headers', 'FULL_NAME ,Reference,\n"Bond, J",007,'],
  ])('with %s', async (_, text) => {
    const { rows, indexOf } = await read(text);
    expect(
      rows.map(({ cells, problem }) => [cells[indexOf('reference')], cells[indexOf('fullName')], problem]),
    ).toEqual([['007', 'Bond, J', undefined]]);
  });

  test('numbers rows as a spreadsheet does, and marks those that do not fit the header', async () => {
    const { rows } = await read('Title\n\nreference,name\n1,"two\nlines"\n\n2,Bond, J\n3\n');
    expect(rows.map((row) => [row.number, row.problem])).toEqual([
      [4, undefined],
      [6, 'The header has 2 cells, but the row has 3'],
      [7, 'The header has 2 cells, but the row has 1'],
    ]);
  });

  test.each([
    ['', 'The file is empty'],
    ['name\nBond', 'with the column "reference"'],
    ['reference,Name,name\n1,a,b', '"name" twice'],
    ['reference,name\n1,a\n2,"b\n3,c', 'Row 3 opens a quotation mark'],
    ['reference,name\n1,"a" b\n2,"c"\n', 'Row 2 has a stray quotation mark'],
    [`reference\n1\n"${'a'.repeat(1_200_000)}`, 'Row 3 is longer than 1 MB'],
    [Buffer.from('reference\ncafé', 'latin1'), 'not UTF-8'],
    [Buffer.from(`reference\n${'1\n'.repeat(100_000)}café`, 'latin1'), 'not UTF-8'],
  ])('names what is wrong with a file (%#)', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test('learns the order of dates from those that read only one way', async () => {
    expect((await read('reference,on\n1,01/02/2024\n2,31/01/2024')).dateOrder).toBe('day-first');
    expect((await read('reference,on\n1,1/2/2024\n2,1/31/2024')).dateOrder).toBe('month-first');
    expect((await read('reference,on\n1,1/2/2024')).dateOrder).toBeUndefined();
  });
});

describe('spellings', () => {
  test.each([
    '2024-01-31',
    '2024/1/31',
    '31/01/2024',
    '1/31/24',
    '31.01.2024',
    '31 Jan 2024',
    '31-Jan-24',
    'January 31, 2024',
  ])('reads the date %s', (text) => expect(readDate(text)).toBe('2024-01-31'));

  test('refuses dates that are ambiguous, unreal or against the order of the file', () => {
    expect(() => readDate('01/02/2024')).toThrow('could be 2024-02-01 or 2024-01-02');
    expect(readDate('01/02/2024', 'day-first')).toBe('2024-02-01');
    expect(() => readDate('1/31/2024', 'day-first')).toThrow('is not a date');
    expect(() => readDate('2023-02-29')).toThrow('is not a date');
    expect(() => readDate('45322')).toThrow('is not a date');
  });

  test.each(['1200', ' £1,200 ', '1 200', '1200.0', '1200,00', '1.2E+3', '1200%', '1200 days', '１２００'])(
    'reads the number %s',
    (text) => expect(readWholeNumber(text)).toBe(1200),
  );

  test.each(['', '1.000', '12.5', '1,20', 'NaN', 'Infinity', '0x10', '#N/A', 'about 3', '1e30'])(
    'refuses the number "%s"',
    (text) => expect(() => readWholeNumber(text)).toThrow(`"${text}"`),
  );
});

describe('writing', () => {
  test('disarms formulas in text, and leaves numbers alone', () => {
    expect(csvLine(['=1+1', ' @a', '-x', -3, null, 'a "b"'])).toBe(`'=1+1,' @a,'-x,-3,,"a ""b"""\r\n`);
  });

  test.each([',', ', '])('any text is read back unchanged, wherever the chunks fall, with "%s"', async (separator) => {
    const cell = fc
      .string({ unit: fc.constantFrom(...`a'"=-, ;\t\r\né`) })
      .map((text) => (separator === ',' ? text : `a${text}`));
    const written = fc.sample(fc.tuple(cell, cell), { seed: 1, numRuns: 20_000 }).map((cells) => [...cells, '1']);
    const line = (cells) => `${cells.map((text) => csvLine([text]).slice(0, -2)).join(separator)}\r\n`;
    const { rows } = await read([['a', 'b', 'reference'], ...written].map(line).join(''));
    expect(rows.map((row) => row.cells.map(unescapeFormula))).toEqual(written);
  });
});
