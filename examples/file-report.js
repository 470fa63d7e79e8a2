// Files a short report for an invented company, and watches its confirmation e-mail arrive.
import { randomUUID } from 'node:crypto';
import { call, watch } from './connect.js';

const { report } = await call(
  `mutation ($key: String!, $input: ReportInput!) {
    reportFile(companyNumber: "09990001", idempotencyKey: $key, filerEmail: "accounts@example.com", input: $input) {
      report { reference confirmation { id status } }
      userErrors { message }
    }
  }`,
  {
    key: randomUUID(),
    input: {
      financialYearStart: '2026-01-01',
      startDate: '2026-01-01',
      endDate: '2026-06-30',
      hasQualifyingContracts: false,
      confirmedBy: 'The finance director',
      confirmed: true,
    },
  },
);

let { status } = report.confirmation;
console.log(`Filed report ${report.reference}\nConfirmation: ${status}`);

const changes = watch('subscription ($id: ID) { messageChanged(id: $id) { message { status } } }', report.confirmation);
for await (const { message } of changes) {
  if (message.status !== status) console.log(`Confirmation: ${(status = message.status)}`);
  if (!['PENDING', 'SENT'].includes(status)) break;
}
