import { DateTime } from 'luxon';
import { systemActor } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import type { Answers } from '../../domain/reports/form/answers.js';

/** Oldest first: a company that is learning to pay on time. */
const HALF_YEARS = [
  { averageDaysToPay: 58, percentWithin30Days: 22, percentWithin60Days: 43, percentBeyond60Days: 35 },
  { averageDaysToPay: 51, percentWithin30Days: 31, percentWithin60Days: 45, percentBeyond60Days: 24 },
  { averageDaysToPay: 39, percentWithin30Days: 54, percentWithin60Days: 35, percentBeyond60Days: 11 },
  { averageDaysToPay: 27, percentWithin30Days: 78, percentWithin60Days: 19, percentBeyond60Days: 3 },
];

const PRACTICES: Answers = {
  hasQualifyingContracts: true,
  didMakePayments: true,
  percentLateBecauseOfDispute: 2,
  shortestPaymentPeriod: 30,
  longestPaymentPeriod: 60,
  terms: 'We pay small suppliers within 30 days of their invoice, and others within 60.',
  maximumContractPeriod: 60,
  hasConstructionContracts: false,
  disputeResolution: 'Suppliers write to our accounts team, who reply within five working days.',
  offerEInvoicing: true,
  offerSupplyChainFinance: false,
  retentionChargesInPolicy: false,
  retentionChargesInPast: false,
  confirmedBy: 'Alex Example',
  confirmed: true,
};

/** Two years of reports for Example Widgets Ltd, ending before last year so that they answer no example plan. */
export async function loadReportsExample({ reports, settings }: Docket): Promise<void> {
  const isStandIn = settings.reports.register?.url.startsWith('http://127.0.0.1');
  if (!isStandIn || settings.reports.maintenance) return;
  const first = DateTime.now().startOf('year').minus({ years: 3 });
  for (const [index, times] of HALF_YEARS.entries()) {
    const start = first.plus({ months: 6 * index });
    await reports.filing.file(systemActor('Example'), {
      companyNumber: '09990001',
      idempotencyKey: `example-${start.toISODate()}`,
      filerEmail: 'accounts@example.com',
      answers: {
        ...PRACTICES,
        ...times,
        financialYearStart: start.startOf('year').toISODate(),
        startDate: start.toISODate(),
        endDate: start.plus({ months: 6 }).minus({ days: 1 }).toISODate(),
        percentPaidLaterThanAgreedTerms: times.percentBeyond60Days + 4,
        poundsWithin30Days: times.percentWithin30Days * 120_000,
        poundsWithin60Days: times.percentWithin60Days * 120_000,
        poundsBeyond60Days: times.percentBeyond60Days * 120_000,
        poundsPaidLaterThanAgreedTerms: times.percentBeyond60Days * 130_000,
      },
    });
  }
}
