import { randomUUID } from 'node:crypto';

const FILE = `mutation ($key: String!, $email: String) {
  reportFile(companyNumber: "09990001", idempotencyKey: $key, filerEmail: $email, input: {
    financialYearStart: "2024-01-01", startDate: "2024-01-01", endDate: "2024-06-30"
    hasQualifyingContracts: false, confirmedBy: "A Director", confirmed: true
  }) { report { id } userErrors { code field message } }
}`;

/** Files a short report, whose confirmation goes to the address. */
export const fileReport = (client, email) => client.mutate(FILE, { key: randomUUID(), email });
