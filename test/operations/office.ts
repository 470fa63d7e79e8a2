import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { postgresPrograms } from '../../src/local/servers/programs.js';
import { plansApi } from '../plans/support.js';
import { printingApi } from '../printing/support.js';
import { startFiling } from '../reports/support.js';
import { createSftpAccount } from '../support/servers.js';

/** Docket with every area in use. Exports wait to be asked for. */
export async function openOffice() {
  const account = await createSftpAccount();
  const { docket, notify, stop } = await startFiling({
    ...account.env,
    SERVICE_NAME: 'example',
  });
  const plans = plansApi(docket);
  await plans.saveType('BSNE', { notifyTemplateId: randomUUID() });
  return { docket, notify, account, plans, printing: printingApi(docket), stop };
}

export async function saveForm(docket, data) {
  const { record } = await docket.mutate(
    'mutation ($data: JSON!) { recordCreate(table: "saved_applications", data: $data) { record { key } userErrors { message } } }',
    { data: { session: {}, ...data } },
  );
  return record.key;
}

/** Runs pg_dump or pg_restore, and gives its output. */
export const postgresTool = (name, args, input = undefined) =>
  execFileSync(join(postgresPrograms(), name), args, { input, maxBuffer: Infinity });
