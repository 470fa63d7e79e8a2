import type { Docket } from '../../domain/docket.js';
import { loadPlansExample } from './plans.js';
import { loadPrintingExample } from './printing.js';
import { loadRecordsExample } from './records.js';
import { loadReportsExample } from './reports.js';

/** The small workload that a new home starts with. Docket is already serving. */
export async function loadExample(docket: Docket): Promise<void> {
  for (const load of [loadPrintingExample, loadRecordsExample, loadReportsExample, loadPlansExample])
    await load(docket);
}
