import { withFullYear, type Day } from './days.js';

export enum TradingYear {
  FIRST = 'FIRST',
  SECOND = 'SECOND',
  LATER = 'LATER',
}

export enum EligibilityOutcome {
  MUST_REPORT = 'MUST_REPORT',
  NOT_COVERED = 'NOT_COVERED',
  EXEMPT_FIRST_YEAR = 'EXEMPT_FIRST_YEAR',
  EXEMPT_COMPANY_TOO_SMALL = 'EXEMPT_COMPANY_TOO_SMALL',
  EXEMPT_GROUP_TOO_SMALL = 'EXEMPT_GROUP_TOO_SMALL',
}

export interface EligibilityAnswers {
  isUkCompany?: boolean | null;
  tradingYear?: TradingYear | null;
  turnover?: boolean | null;
  balanceSheet?: boolean | null;
  employees?: boolean | null;
  hasSubsidiaries?: boolean | null;
  groupTurnover?: boolean | null;
  groupBalanceSheet?: boolean | null;
  groupEmployees?: boolean | null;
}

export interface EligibilityQuestion {
  name: keyof EligibilityAnswers;
  text: string;
  hint: string | null;
  choices: { value: string; label: string }[];
}

/** Exactly one of the two is set. */
export interface Eligibility {
  question: EligibilityQuestion | null;
  outcome: EligibilityOutcome | null;
}

/** In millions of pounds. A group's net limits are the company's. */
const LIMITS_BEFORE_2025 = { turnover: 36, groupTurnover: 43.2, balanceSheet: 18, groupBalanceSheet: 21.6 };
const LIMITS_FROM_2025 = { turnover: 54, groupTurnover: 64, balanceSheet: 27, groupBalanceSheet: 32 };
const LIMITS_RAISED_ON = '2025-04-06';

const TRADING_YEAR: EligibilityQuestion = {
  name: 'tradingYear',
  text: 'Which financial year is your business in?',
  hint: null,
  choices: [
    { value: TradingYear.FIRST, label: 'Its first' },
    { value: TradingYear.SECOND, label: 'Its second' },
    { value: TradingYear.LATER, label: 'Its third or later' },
  ],
};

/** The next question to ask, or the outcome once the answers settle it. */
export function assessEligibility(financialYearStart: Day, answers: EligibilityAnswers): Eligibility {
  if (answers.isUkCompany == null) {
    return ask(yesNo('isUkCompany', 'Is your business a UK company or limited liability partnership (LLP)?'));
  }
  if (!answers.isUkCompany) return decide(EligibilityOutcome.NOT_COVERED);
  if (answers.tradingYear == null) return ask(TRADING_YEAR);
  if (answers.tradingYear === TradingYear.FIRST) return decide(EligibilityOutcome.EXEMPT_FIRST_YEAR);

  const { company, group } = sizeQuestions(financialYearStart, answers.tradingYear);
  const companyIsLarge = bestOfThree(company, answers);
  if (typeof companyIsLarge !== 'boolean') return ask(companyIsLarge);
  if (!companyIsLarge) return decide(EligibilityOutcome.EXEMPT_COMPANY_TOO_SMALL);

  if (answers.hasSubsidiaries == null) return ask(yesNo('hasSubsidiaries', 'Does your business have subsidiaries?'));
  const groupIsLarge = !answers.hasSubsidiaries || bestOfThree(group, answers);
  if (typeof groupIsLarge !== 'boolean') return ask(groupIsLarge);
  return decide(groupIsLarge ? EligibilityOutcome.MUST_REPORT : EligibilityOutcome.EXEMPT_GROUP_TOO_SMALL);
}

type ThreeQuestions = [EligibilityQuestion, EligibilityQuestion, EligibilityQuestion];

function sizeQuestions(yearStart: Day, year: TradingYear): Record<'company' | 'group', ThreeQuestions> {
  const limits = withFullYear(yearStart) < LIMITS_RAISED_ON ? LIMITS_BEFORE_2025 : LIMITS_FROM_2025;
  const when = year === TradingYear.SECOND ? 'in its last financial year' : 'in both of its last two financial years';
  const netOrGross = 'Net is after taking out transactions within the group, and gross is before.';
  const groupLimit = (net: number, gross: number): string => `£${net} million net (£${gross} million gross)`;
  return {
    company: [
      yesNo('turnover', `Did your business have a turnover of more than £${limits.turnover} million ${when}?`),
      yesNo(
        'balanceSheet',
        `Did your business have a balance sheet total of more than £${limits.balanceSheet} million ${when}?`,
      ),
      yesNo('employees', `Did your business have more than 250 employees on average ${when}?`),
    ],
    group: [
      yesNo(
        'groupTurnover',
        `Did your group have a turnover of more than ${groupLimit(limits.turnover, limits.groupTurnover)} ${when}?`,
        netOrGross,
      ),
      yesNo(
        'groupBalanceSheet',
        `Did your group have a balance sheet total of more than ${groupLimit(limits.balanceSheet, limits.groupBalanceSheet)} ${when}?`,
        netOrGross,
      ),
      yesNo('groupEmployees', `Did your group have more than 250 employees on average ${when}?`),
    ],
  };
}

/** The majority answer, or the question that is needed to find it. */
function bestOfThree(questions: ThreeQuestions, answers: EligibilityAnswers): boolean | EligibilityQuestion {
  const [first, second, third] = questions.map((question) => {
    const answer = answers[question.name];
    return typeof answer === 'boolean' ? answer : question;
  }) as [boolean | EligibilityQuestion, boolean | EligibilityQuestion, boolean | EligibilityQuestion];
  if (typeof first !== 'boolean') return first;
  if (typeof second !== 'boolean') return second;
  return first === second ? first : third;
}

function yesNo(name: keyof EligibilityAnswers, text: string, hint: string | null = null): EligibilityQuestion {
  const choices = [
    { value: 'true', label: 'Yes' },
    { value: 'false', label: 'No' },
  ];
  return { name, text, hint, choices };
}

function ask(question: EligibilityQuestion): Eligibility {
  return { question, outcome: null };
}

function decide(outcome: EligibilityOutcome): Eligibility {
  return { question: null, outcome };
}
