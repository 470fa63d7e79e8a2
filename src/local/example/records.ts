import { basename } from 'node:path';
import { DateTime } from 'luxon';
import { systemActor } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';
import { valuesOf } from '../../domain/records/column-values.js';

const JOB_ROLES = ['Care worker', 'Senior care worker', 'Nursing assistant'];
const APPLICATIONS = 36;

/** Drafts and submissions of various ages, so that some have expired and others are about to. */
export async function loadRecordsExample({ records, settings }: Docket): Promise<void> {
  if (basename(settings.records.serviceFolder ?? '') !== 'example') return;
  const actor = systemActor('Example');
  const [recruiter] = await records.writer.create(actor, 'recruiters', [
    valuesOf({ email: 'hiring@northgate-care.example' }),
  ]);
  const applications = Array.from({ length: APPLICATIONS }, (_item, index) => {
    const submitted = index % 2 === 1;
    const started = DateTime.now().minus({ days: submitted ? index + 10 : index / 4 });
    return valuesOf({
      email: `applicant${index + 1}@example.com`,
      job_role: JOB_ROLES[index % JOB_ROLES.length],
      recruiter_id: recruiter?.key,
      session: { steps: ['/start', '/role', ...(submitted ? ['/confirm'] : [])], 'years-of-experience': index % 7 },
      created_at: started.toISO(),
      submitted_at: submitted ? started.plus({ days: 1 }).toISO() : null,
    });
  });
  await records.writer.create(actor, 'saved_applications', applications);
}
