import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { networkOf } from '../../src/domain/reports/visitors.js';
import { tidyCompanyNumber } from '../../src/domain/reports/company-number.js';
import { daysBetween } from '../../src/domain/reports/days.js';
import { assessEligibility } from '../../src/domain/reports/eligibility.js';
import { answersJson } from '../../src/domain/reports/csv/answers-json.js';
import { ALL_HEADERS, PUBLISHED_FIELDS } from '../../src/domain/reports/csv/columns.js';
import { FIELDS, regimeOf } from '../../src/domain/reports/form/answers.js';
import { checkTyped } from '../../src/domain/reports/form/typed.js';
import { checkAnswers } from '../../src/domain/reports/form/validation.js';
import { reportingYear } from '../../src/domain/reports/periods.js';
import { LONG_FORM, REGIME_3_FORM, SHORT_FORM } from './support.js';

const CALENDAR = { today: '2026-01-15', dutyStart: '2017-04-06' };
const check = (answers) => checkAnswers(answers, CALENDAR);
const faults = (answers) => check(answers).problems.map(({ field }) => field);

describe('the form', () => {
  test('each condition names an earlier field, and the columns have no clash or gap', () => {
    const names = FIELDS.map(({ name }) => name);
    for (const [index, { when }] of FIELDS.entries()) if (when) expect(names.slice(0, index)).toContain(when);
    const positions = FIELDS.flatMap(({ column }) => column?.position ?? []);
    expect(new Set(positions).size).toBe(positions.length);
    for (const { column } of PUBLISHED_FIELDS) expect(ALL_HEADERS[column.position - 1]).toBe(column.header);
  });

  test('imported answers are written as JSON.stringify would write them', () => {
    const unit = fc.oneof(fc.nat(127), fc.nat(0xffff)).map((code) => String.fromCharCode(code));
    const value = fc.oneof(fc.string({ unit }), fc.maxSafeInteger(), fc.constantFrom(true, false, null, undefined));
    const answers = fc.dictionary(fc.constantFrom(...FIELDS.map(({ name }) => name)), value);
    const agreement = fc.property(answers, (given) => answersJson(given) === JSON.stringify(given));
    fc.assert(agreement, { seed: 1, numRuns: 500 });
  });

  test.each([SHORT_FORM, LONG_FORM, REGIME_3_FORM])('accepts a whole report (%#)', (form) => {
    expect(check(form)).toMatchObject({ answers: form, problems: [] });
  });

  test('the start of the financial year picks the regime', () => {
    expect(['2024-12-31', '2025-01-01', '2025-03-31', '2025-04-01'].map(regimeOf)).toEqual([1, 2, 2, 3]);
    const year = { financialYearStart: '2025-01-01', startDate: '2025-01-01', endDate: '2025-06-30' };
    expect(faults({ ...LONG_FORM, ...year })).toEqual([
      'poundsWithin30Days',
      'poundsWithin60Days',
      'poundsBeyond60Days',
      'poundsPaidLaterThanAgreedTerms',
      'percentLateBecauseOfDispute',
    ]);
    expect(faults({ ...SHORT_FORM, ...year, financialYearStart: null })).toEqual(['financialYearStart']);
    expect(faults({ ...SHORT_FORM, financialYearStart: null })).toEqual([]);
  });

  test.each([
    [{ endDate: '2023-01-01' }, 'endDate'],
    [
      {
        financialYearStart: '2025-12-01',
        startDate: '2025-12-01',
        endDate: '2026-01-16',
        hasQualifyingContracts: false,
      },
      'endDate',
    ],
    [{ financialYearStart: null, startDate: '2017-01-01', endDate: '2017-04-05' }, 'endDate'],
    [{ financialYearStart: null, startDate: '1918-01-01' }, 'startDate'],
    [{ financialYearStart: '2023-01-02' }, 'financialYearStart'],
    [{ financialYearStart: '2019-01-01' }, 'financialYearStart'],
    [{ averageDaysToPay: 4_323_394 }, 'averageDaysToPay'],
    [{ averageDaysToPay: -1 }, 'averageDaysToPay'],
    [{ percentPaidLaterThanAgreedTerms: 101 }, 'percentPaidLaterThanAgreedTerms'],
    [{ percentBeyond60Days: 7 }, 'percentWithin30Days'],
    [{ percentBeyond60Days: 13 }, 'percentWithin30Days'],
    [{ longestPaymentPeriod: 30 }, 'longestPaymentPeriod'],
    [{ terms: ' \n' }, 'terms'],
    [{ paymentCodes: 'a '.repeat(36) }, 'paymentCodes'],
    [{ paymentCodes: 'a'.repeat(246) }, 'paymentCodes'],
    [{ paymentCodes: ' ' }, 'paymentCodes'],
    [{ paymentTermsChanged: 'Shorter' }, 'suppliersNotified'],
    [{ confirmedBy: 'a'.repeat(256) }, 'confirmedBy'],
    [{ confirmed: false }, 'confirmed'],
  ])('refuses a wrong answer (%#)', (change, field) => {
    expect(faults({ ...LONG_FORM, ...change })).toEqual([field]);
  });

  test.each([
    { percentBeyond60Days: 8 },
    { percentBeyond60Days: 12 },
    { longestPaymentPeriod: 31, maximumContractPeriod: 0 },
    { paymentCodes: 'abcdef '.repeat(35) },
    { paymentTermsChanged: 'Shorter', suppliersNotified: null },
    { financialYearStart: '0023-01-01', startDate: '0023-01-01', endDate: '0023-06-30' },
  ])('accepts an answer at its limit (%#)', (change) => {
    expect(faults({ ...LONG_FORM, ...change })).toEqual([]);
  });

  test('discards answers to questions that were not asked', () => {
    const period = { financialYearStart: '2025-04-01', startDate: '2025-04-01', endDate: '2025-09-30' };
    expect(check({ ...REGIME_3_FORM, hasQualifyingContracts: false }).answers).toEqual({ ...SHORT_FORM, ...period });
    const { answers } = check({
      ...LONG_FORM,
      didMakePayments: false,
      suppliersNotified: 'By post',
      poundsWithin30Days: 1,
    });
    for (const name of ['averageDaysToPay', 'percentWithin30Days', 'suppliersNotified', 'poundsWithin30Days']) {
      expect(answers).not.toHaveProperty(name);
    }
  });

  test('reads answers as people type them', () => {
    const typed = {
      financialYearStart: '1/4/25',
      startDate: '01/April/2025',
      endDate: '31/9/2025',
      hasQualifyingContracts: 'yes',
      didMakePayments: 'Yes',
      percentWithin30Days: ' 45% ',
      poundsWithin30Days: '£1,200',
      averageDaysToPay: 'about 30',
    };
    const { answers, problems } = checkTyped(
      Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, { text }])),
      CALENDAR,
    );
    expect(answers).toMatchObject({ startDate: '2025-04-01', percentWithin30Days: 45, poundsWithin30Days: 1200 });
    expect(problems.slice(0, 2).map(({ message }) => message)).toEqual([
      'Reporting period end date must be a real date',
      'Average time to pay must be a whole number',
    ]);
    expect(problems.map(({ field }) => field)).toContain('paymentCodes');
  });
});

describe('periods', () => {
  const periods = (start, end) =>
    reportingYear(start, end, '2017-04-06').periods.map((period) => Object.values(period).join(' '));

  test.each([
    ['2018-01-01', '2018-12-31', ['2018-01-01 2018-06-30 2018-07-30', '2018-07-01 2018-12-31 2019-01-30']],
    ['2018-01-01', '2018-09-30', ['2018-01-01 2018-09-30 2018-10-30']],
    ['2018-01-01', '2018-10-01', ['2018-01-01 2018-06-30 2018-07-30', '2018-07-01 2018-10-01 2018-10-31']],
    ['2018-04-30', '2019-04-29', ['2018-04-30 2018-10-30 2018-11-29', '2018-10-31 2019-04-29 2019-05-29']],
    ['2018-01-01', '2019-03-31', ['2018-01-01 2018-06-30 2018-07-30', '2018-07-01 2019-03-31 2019-04-30']],
    [
      '2018-01-01',
      '2019-04-01',
      ['2018-01-01 2018-06-30 2018-07-30', '2018-07-01 2018-12-31 2019-01-30', '2019-01-01 2019-04-01 2019-05-01'],
    ],
  ])('of %s to %s', (start, end, expected) => expect(periods(start, end)).toEqual(expected));

  test('a year from before the duty moves on, and says so', () => {
    expect(reportingYear('2016-01-01', '2016-12-31', '2017-04-06')).toMatchObject({
      startDate: '2018-01-01',
      movedOn: true,
    });
    expect(() => periods('2018-01-01', '2018-01-01')).toThrow('must end after it starts');
  });

  test('cover any year exactly, with no gap or overlap', () => {
    const day = (offset) => new Date(Date.UTC(2017, 3, 6 + offset)).toISOString().slice(0, 10);
    const property = fc.property(fc.nat(4000), fc.integer({ min: 1, max: 600 }), (start, length) => {
      const year = reportingYear(day(start), day(start + length), '2017-04-06');
      let next = start;
      for (const { startDate, endDate, deadline } of year.periods) {
        expect([startDate, endDate > startDate, daysBetween(endDate, deadline)]).toEqual([day(next), true, 30]);
        next += daysBetween(startDate, endDate) + 1;
      }
      expect(next).toBe(start + length + 1);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('eligibility', () => {
  const trading = { isUkCompany: true, tradingYear: 'LATER' };
  const large = { ...trading, turnover: true, balanceSheet: true };

  test.each([
    [{}, 'isUkCompany'],
    [{ isUkCompany: false }, 'NOT_COVERED'],
    [{ isUkCompany: true, tradingYear: 'FIRST' }, 'EXEMPT_FIRST_YEAR'],
    [{ ...trading, turnover: false, balanceSheet: false }, 'EXEMPT_COMPANY_TOO_SMALL'],
    [{ ...trading, turnover: true, balanceSheet: false }, 'employees'],
    [{ ...trading, turnover: false, balanceSheet: true, employees: true }, 'hasSubsidiaries'],
    [{ ...large, hasSubsidiaries: false }, 'MUST_REPORT'],
    [{ ...large, hasSubsidiaries: true }, 'groupTurnover'],
    [{ ...large, hasSubsidiaries: true, groupTurnover: true, groupBalanceSheet: true }, 'MUST_REPORT'],
    [
      { ...large, hasSubsidiaries: true, groupTurnover: true, groupBalanceSheet: false, groupEmployees: false },
      'EXEMPT_GROUP_TOO_SMALL',
    ],
  ])('leads to the next step (%#)', (answers, expected) => {
    const { question, outcome } = assessEligibility('2024-01-01', answers);
    expect(outcome ?? question.name).toBe(expected);
  });

  test('the limits follow the start of the year, and the wording its number', () => {
    const ask = (start, answers) => assessEligibility(start, answers).question.text;
    expect(ask('2025-04-05', trading)).toMatch(/£36 million in both of its last two/);
    expect(ask('2025-04-06', { ...trading, tradingYear: 'SECOND' })).toMatch(/£54 million in its last financial year/);
    expect(ask('2025-04-05', { ...large, hasSubsidiaries: true })).toContain('£36 million net (£43.2 million gross)');
  });
});

test('company numbers are tidied', () => {
  const typed = [' 1070807 ', 'sc 1811', 'oc399969', 'R0000123', '123456789', 'WIDGETSS', '../etc/x', ''];
  expect(typed.map(tidyCompanyNumber)).toEqual([
    '01070807',
    'SC001811',
    'OC399969',
    'R0000123',
    null,
    null,
    null,
    null,
  ]);
});

test('a visitor is known by their IPv4 address or IPv6 network', () => {
  expect(networkOf('::ffff:192.0.2.1')).toBe('192.0.2.1');
  expect(networkOf('2001:db8::1')).toBe(networkOf('2001:0DB8:0:0:ffff::2'));
  expect(networkOf('2001:db8::1')).not.toBe(networkOf('2001:db8:0:1::1'));
});
