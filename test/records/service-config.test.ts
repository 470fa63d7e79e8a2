import { expect, test } from '@jest/globals';
import { parseServiceConfig, readServiceConfig } from '../../src/domain/records/service-config.js';

const parse = (keys, defaultDays?) =>
  parseServiceConfig('config.json', [{ tableName: 'forms', selectableProps: ['*'], ...keys }], defaultDays);

test('the example keeps drafts for 5 business days and submissions for 30', async () => {
  expect((await readServiceConfig('services/example')).rules).toEqual([
    { table: 'saved_applications', filter: 'unsubmitted', anchor: 'created_at', days: 5, period: 'business' },
    { table: 'saved_applications', filter: 'submitted', anchor: 'submitted_at', days: 30, period: 'business' },
  ]);
});

test('a custom job inherits nothing from its table', () => {
  const { rules } = parse({
    dataRetentionInDays: 9,
    dataRetentionPeriodType: 'business',
    customCronJobs: [{ tableName: 'uploads', dataRetentionInDays: '2' }],
  });
  expect(rules[1]).toEqual({ table: 'uploads', filter: 'all', anchor: 'created_at', days: 2, period: 'calendar' });
});

test('MAX_DATA_AGE completes a rule, but neither creates nor overrides one', () => {
  expect(parse({}, 7).rules).toEqual([]);
  expect(parse({ dataRetentionFilter: 'submitted' }).rules).toEqual([]);
  expect(parse({ dataRetentionFilter: 'submitted' }, 7).rules).toMatchObject([{ days: 7 }]);
  expect(parse({ customCronJobs: [{ tableName: 'forms' }] }, 7).rules).toMatchObject([{ days: 7 }]);
  expect(parse({ dataRetentionInDays: '3' }, 7).rules).toMatchObject([{ days: 3 }]);
});

test.each([
  ...['abc', '0', '-1', '', 1.5, '99999999'].map((days) => [{ dataRetentionInDays: days }, 'dataRetentionInDays']),
  [{ dataRetentionFilter: 'unsubmited' }, 'dataRetentionFilter'],
  [{ dataRetentionPeriodType: 'working' }, 'dataRetentionPeriodType'],
  [{ dataRetentionFiltre: 'submitted' }, 'dataRetentionFiltre'],
  [{ selectableProps: undefined }, 'selectableProps'],
  [{ customCronJobs: [{ tableName: 'forms' }] }, 'customCronJobs.0.dataRetentionInDays'],
])('%j is refused, naming file, table and key', (keys, key) => {
  expect(() => parse(keys)).toThrow(`config.json: table forms, ${key}: `);
});

test('a missing file is named', async () => {
  await expect(readServiceConfig('services/absent')).rejects.toThrow('services/absent/db_tables_config.json');
});
