import { DAYS, PERCENT, POUNDS, type SectionDescription } from './field.js';

/**
 * Every question of a report, a section to a page, in the order asked. The GraphQL types, validation, drafts,
 * the CSV and the site's pages all derive from this: to add a field, describe it here.
 */
export const FORM = [
  {
    key: 'period',
    title: 'Reporting period',
    fields: {
      financialYearStart: {
        kind: 'date',
        label: 'Financial year start date',
        question: 'When did the financial year start?',
        hint: 'The year that this reporting period belongs to. It decides which questions you must answer.',
        optional: true,
        column: { position: 3, header: 'Financial period start date', unanswered: 'None' },
      },
      startDate: {
        kind: 'date',
        label: 'Reporting period start date',
        question: 'When did the reporting period start?',
        column: { position: 4, header: 'Start date' },
      },
      endDate: {
        kind: 'date',
        label: 'Reporting period end date',
        question: 'When did the reporting period end?',
        column: { position: 5, header: 'End date' },
      },
    },
  },
  {
    key: 'contracts',
    title: 'Qualifying contracts',
    fields: {
      hasQualifyingContracts: {
        kind: 'yesNo',
        label: 'Had qualifying contracts',
        question: 'Did your business have any qualifying contracts in the period?',
        hint: 'These are contracts between businesses for goods, services or intangible property, with a significant connection to the UK. Financial services do not count.',
        column: { position: 9, header: 'Qualifying contracts in reporting period' },
      },
    },
  },
  {
    key: 'payments',
    title: 'Payments',
    when: 'hasQualifyingContracts',
    fields: {
      didMakePayments: {
        kind: 'yesNo',
        label: 'Made payments',
        question: 'Did your business make any payments under qualifying contracts in the period?',
        column: { position: 10, header: 'Payments made in reporting period', unanswered: 'False' },
      },
    },
  },
  {
    key: 'payment-times',
    title: 'Time taken to pay',
    when: 'didMakePayments',
    fields: {
      averageDaysToPay: {
        ...DAYS,
        label: 'Average time to pay',
        hint: 'Count from the day after an invoice is received.',
        column: { position: 13, header: 'Average time to pay' },
      },
      percentWithin30Days: {
        ...PERCENT,
        label: 'Share of invoices paid within 30 days',
        column: { position: 17, header: '% Invoices paid within 30 days' },
      },
      percentWithin60Days: {
        ...PERCENT,
        label: 'Share of invoices paid in 31 to 60 days',
        column: { position: 18, header: '% Invoices paid between 31 and 60 days' },
      },
      percentBeyond60Days: {
        ...PERCENT,
        label: 'Share of invoices paid in 61 days or more',
        column: { position: 19, header: '% Invoices paid later than 60 days' },
      },
    },
  },
  {
    key: 'payment-values',
    title: 'Value of payments',
    when: 'didMakePayments',
    regime: 2,
    fields: {
      poundsWithin30Days: {
        ...POUNDS,
        label: 'Total paid within 30 days',
        column: { position: 14, header: 'Total value invoices paid within 30 days' },
      },
      poundsWithin60Days: {
        ...POUNDS,
        label: 'Total paid in 31 to 60 days',
        column: { position: 15, header: 'Total value invoices paid between 31 and 60 days' },
      },
      poundsBeyond60Days: {
        ...POUNDS,
        label: 'Total paid in 61 days or more',
        column: { position: 16, header: 'Total value invoices paid later than 60 days' },
      },
      poundsPaidLaterThanAgreedTerms: {
        ...POUNDS,
        label: 'Total paid later than agreed',
        column: { position: 20, header: 'Total value invoices paid later than agreed terms', filler: '0' },
      },
    },
  },
  {
    key: 'late-payments',
    title: 'Late payments',
    when: 'hasQualifyingContracts',
    fields: {
      percentPaidLaterThanAgreedTerms: {
        ...PERCENT,
        label: 'Share of invoices not paid within agreed terms',
        hint: 'Go by the number of invoices, not their value.',
        column: { position: 21, header: '% Invoices not paid within agreed terms' },
      },
      percentLateBecauseOfDispute: {
        ...PERCENT,
        label: 'Share of invoices late because of a dispute',
        regime: 2,
        column: { position: 22, header: '% Invoices not paid due to dispute', filler: '0' },
      },
    },
  },
  {
    key: 'standard-terms',
    title: 'Standard payment terms',
    when: 'hasQualifyingContracts',
    fields: {
      shortestPaymentPeriod: {
        ...DAYS,
        label: 'Shortest (or only) standard payment period',
        column: { position: 23, header: 'Shortest (or only) standard payment period' },
      },
      longestPaymentPeriod: {
        ...DAYS,
        label: 'Longest standard payment period',
        optional: true,
        column: { position: 24, header: 'Longest standard payment period' },
      },
      terms: {
        kind: 'text',
        words: 5000,
        label: 'Standard payment terms',
        question: 'Describe your standard payment terms',
        column: { position: 25, header: 'Standard payment terms' },
      },
    },
  },
  {
    key: 'maximum-period',
    title: 'Maximum payment period',
    when: 'hasQualifyingContracts',
    fields: {
      maximumContractPeriod: {
        ...DAYS,
        label: 'Maximum contractual payment period',
        hint: 'The longest period in any qualifying contract that you entered into.',
        column: { position: 28, header: 'Maximum contractual payment period' },
      },
      maximumContractPeriodComment: {
        kind: 'text',
        words: 500,
        label: 'More about the maximum period',
        optional: true,
        column: { position: 29, header: 'Maximum contractual payment period information' },
      },
      paymentTermsComment: {
        kind: 'text',
        words: 500,
        label: 'Other information about payment terms',
        optional: true,
        column: { position: 30, header: 'Other information payment terms' },
      },
    },
  },
  {
    key: 'changes',
    title: 'Changes to payment terms',
    when: 'hasQualifyingContracts',
    fields: {
      paymentTermsChanged: {
        kind: 'conditional',
        words: 500,
        label: 'Payment terms changed',
        question: 'Did your standard payment terms change in the period?',
        details: 'Description of the changes',
        column: { position: 26, header: 'Payment terms have changed' },
      },
    },
  },
  {
    key: 'suppliers',
    title: 'Telling suppliers',
    when: 'paymentTermsChanged',
    fields: {
      suppliersNotified: {
        kind: 'conditional',
        words: 500,
        label: 'Suppliers were told of the changes',
        question: 'Did you tell or consult your suppliers before the changes?',
        details: 'Description of how you told them',
        column: { position: 27, header: 'Suppliers notified of changes' },
      },
    },
  },
  {
    key: 'construction',
    title: 'Construction contracts',
    when: 'hasQualifyingContracts',
    regime: 3,
    fields: {
      hasConstructionContracts: {
        kind: 'yesNo',
        label: 'Had qualifying construction contracts',
        question: 'Did your business have any qualifying construction contracts in the period?',
        column: { position: 11, header: 'Qualifying construction contracts in reporting period', unanswered: 'False' },
      },
    },
  },
  {
    key: 'retention',
    title: 'Retention clauses',
    when: 'hasConstructionContracts',
    regime: 3,
    fields: {
      hasRetentionClauses: {
        kind: 'yesNo',
        label: 'Construction contracts have retention clauses',
        question: 'Do any of your construction contracts have retention clauses?',
        hint: 'A retention clause lets you hold back money until a condition is met.',
        column: { position: 12, header: 'Construction contracts have retention clauses', unanswered: 'False' },
      },
    },
  },
  {
    key: 'retention-use',
    title: 'When retention clauses are used',
    when: 'hasRetentionClauses',
    regime: 3,
    fields: {
      retentionInAllContracts: {
        kind: 'yesNo',
        label: 'In all construction contracts',
        question: 'Are they in all of your construction contracts?',
        column: { position: 31, header: 'Retention clauses included in all construction contracts' },
      },
      retentionInStandardTerms: {
        kind: 'yesNo',
        label: 'In standard payment terms',
        question: 'Are they in your standard payment terms?',
        column: { position: 32, header: 'Retention clauses included in standard payment terms' },
      },
      retentionInSpecificCircumstances: {
        kind: 'yesNo',
        label: 'Only in specific circumstances',
        question: 'Are they used only in specific circumstances?',
        column: { position: 33, header: 'Retention clauses are used in specific circumstances' },
      },
      retentionCircumstances: {
        kind: 'text',
        words: 5000,
        label: 'Description of the circumstances',
        when: 'retentionInSpecificCircumstances',
        optional: true,
        column: { position: 34, header: 'Description of specific circumstances for retention clauses' },
      },
      retentionAboveSum: {
        kind: 'yesNo',
        label: 'Only above a contract sum',
        question: 'Are they used only above a certain contract sum?',
        column: { position: 35, header: 'Retention clauses used above a specific sum' },
      },
      retentionSum: {
        ...POUNDS,
        label: 'Contract sum above which they are used',
        when: 'retentionAboveSum',
        optional: true,
        column: { position: 36, header: 'Value above which retention clauses are used' },
      },
    },
  },
  {
    key: 'retention-rate',
    title: 'Retention rates',
    when: 'hasRetentionClauses',
    regime: 3,
    fields: {
      retentionHasStandardRate: {
        kind: 'yesNo',
        label: 'Has a standard rate',
        question: 'Do you retain money at a standard rate?',
        column: { position: 37, header: 'Retention clauses are at a standard rate' },
      },
      retentionStandardRate: {
        ...PERCENT,
        label: 'Standard rate',
        when: 'retentionHasStandardRate',
        optional: true,
        column: { position: 38, header: 'Retention clauses standard rate percentage' },
      },
      retentionHasParity: {
        kind: 'yesNo',
        label: 'No stricter than the client’s clauses',
        question: 'Do you keep your retention clauses no stricter than those your client applies to you?',
        column: { position: 39, header: 'Retention clauses have parity with client' },
      },
      retentionParityPolicy: {
        kind: 'text',
        words: 5000,
        label: 'Description of that policy',
        when: 'retentionHasParity',
        optional: true,
        column: { position: 40, header: 'Description of parity policy' },
      },
    },
  },
  {
    key: 'retention-release',
    title: 'Releasing retained money',
    when: 'hasRetentionClauses',
    regime: 3,
    fields: {
      retentionRelease: {
        kind: 'text',
        words: 5000,
        label: 'Process for releasing money',
        question: 'Describe how you release retained money',
        optional: true,
        column: { position: 41, header: 'Retention clause money release description' },
      },
      retentionReleasedInStages: {
        kind: 'yesNo',
        label: 'Released in stages',
        question: 'Is the money released in stages?',
        column: { position: 42, header: 'Retention clause money release is staged' },
      },
      retentionStages: {
        kind: 'text',
        words: 5000,
        label: 'Description of the stages',
        when: 'retentionReleasedInStages',
        optional: true,
        column: { position: 43, header: 'Description of stages for money release' },
      },
    },
  },
  {
    key: 'retention-amounts',
    title: 'Amounts retained',
    when: 'hasRetentionClauses',
    regime: 3,
    fields: {
      retentionPercentOfClientRetentions: {
        ...PERCENT,
        max: 1_000_000,
        label: 'Money you retain, as a share of what clients retain from you',
        hint: 'This can be more than 100%.',
        optional: true,
        column: { position: 44, header: 'Retention value compared to client retentions as %' },
      },
      retentionPercentOfPayments: {
        ...PERCENT,
        label: 'Money you retain, as a share of all your construction payments',
        optional: true,
        column: { position: 45, header: 'Retention value compared to total payments as %' },
      },
    },
  },
  {
    key: 'disputes',
    title: 'Disputes',
    when: 'hasQualifyingContracts',
    fields: {
      disputeResolution: {
        kind: 'text',
        words: 2000,
        label: 'Dispute resolution process',
        question: 'How does your business resolve disputes about payments?',
        column: { position: 46, header: 'Dispute resolution process' },
      },
    },
  },
  {
    key: 'arrangements',
    title: 'Arrangements with suppliers',
    when: 'hasQualifyingContracts',
    fields: {
      offerEInvoicing: {
        kind: 'yesNo',
        label: 'Offers e-invoicing',
        question: 'Does your business offer e-invoicing?',
        column: { position: 48, header: 'E-Invoicing offered' },
      },
      offerSupplyChainFinance: {
        kind: 'yesNo',
        label: 'Offers supply chain finance',
        question: 'Does your business offer supply chain finance?',
        column: { position: 49, header: 'Supply-chain financing offered' },
      },
      retentionChargesInPolicy: {
        kind: 'yesNo',
        label: 'Policy allows charges to stay on a supplier list',
        question: 'Does your policy let you charge suppliers for staying on your supplier list?',
        column: { position: 50, header: 'Policy covers charges for remaining on supplier list' },
      },
      retentionChargesInPast: {
        kind: 'yesNo',
        label: 'Made charges to stay on a supplier list',
        question: 'Did you charge any supplier for staying on your supplier list in the period?',
        column: { position: 51, header: 'Charges have been made for remaining on supplier list' },
      },
    },
  },
  {
    key: 'payment-codes',
    title: 'Payment codes',
    fields: {
      paymentCodes: {
        kind: 'conditional',
        words: 35,
        label: 'Signed up to a payment code',
        question: 'Has your business signed up to a code of conduct on payments?',
        hint: 'For example, the Fair Payment Code.',
        details: 'Name of the code',
        column: { position: 47, header: 'Participates in payment codes', unanswered: 'No' },
      },
    },
  },
  {
    key: 'declaration',
    title: 'Declaration',
    fields: {
      confirmedBy: {
        kind: 'name',
        maxLength: 255,
        label: 'Name of the approving director',
        hint: 'Or a designated member, for an LLP. The name is published with the report.',
      },
      confirmed: {
        kind: 'declaration',
        label: 'Declaration',
        question: 'I confirm that this person has approved the report, and that it is accurate',
      },
    },
  },
] as const satisfies readonly SectionDescription[];
