import { setTimeout } from 'node:timers/promises';
import { DateTime } from 'luxon';
import { systemActor } from '../../domain/access/actor.js';
import type { Docket } from '../../domain/docket.js';

const CASES = `Reference,Company number,Forename,Surname,Email address,Access code,Region
00101,09990001,Alex,Example,alex@widgets.example.com,k7m2xq9t4bwd,Wales
00102,09990002,Bryn,Tolland,bryn.tolland@example.com,p3hv8zr5n6cj,Wales
00103,09990003,Casey,Marchbank,casey.marchbank@example.com,w4dn7bk2r9fx,Scotland
00104,09990004,Devi,Quill,devi.quill@example.com,t8gc3yh6m2vq,England
00105,09990005,Eli,Harrow,,z5rj9wp4d7kn,England
`;
const FIRST_TO_FILE = '09990002';
const NOTIFY_TEMPLATE_ID = '0e6f3b52-41d7-4c0a-9d58-7a2c91b4e003';
const PATIENCE_MS = 5000;

/**
 * Five companies are invited to report, by letter and e-mail. One files, and so gets neither reminder. One has no
 * e-mail address, so its e-mails are held. Example Widgets Ltd is left for the reader to file for.
 */
export async function loadPlansExample(docket: Docket): Promise<void> {
  const { plans, printing, reports, db } = docket;
  const now = DateTime.now();
  const lastYear = now.startOf('year').minus({ years: 1 });

  const placeholders = [
    { name: 'name', field: 'forename' },
    { name: 'reference', field: 'reference' },
    { name: 'deadline', field: 'returnByDate' },
  ];
  for (const type of ['BSNE', 'BSRE'])
    await plans.types.save(type, { notifyTemplateId: NOTIFY_TEMPLATE_ID, placeholders });

  const plan = await plans.plans.create('Example', {
    name: 'Example',
    description: 'Chase companies for their payment practices reports',
    surveyRef: 'PPR',
    exerciseRef: String(now.year),
    returnBy: now.plus({ days: 14 }).toISODate(),
    periodStart: lastYear.toISODate(),
    periodEnd: now.endOf('year').toISODate(),
  });
  const planId = plan!.id;
  await plans.cases.importText(planId, CASES, { dryRun: false });

  const addRule = async (name: string, actionType: string, at = DateTime.now()): Promise<string> =>
    (await plans.rules.create(planId, { name, actionType, triggerAt: at.toJSDate() }))!.id;

  /** The story waits for the workers, but not for long: a process that has none leaves the rest to those that do. */
  async function until(condition: string): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline && !(await db.row(`select where ${condition}`))) await setTimeout(25);
  }

  async function contact(step: string, letterType: string, emailType: string): Promise<void> {
    await addRule(`${step} letter`, letterType);
    await addRule(`${step} e-mail`, emailType);
    await until(`not exists(select from docket.action_rules where status in ('SCHEDULED', 'FIRING'))
                 and not exists(select from docket.actions where state = 'SUBMITTED')`);
    await printing.exports.run();
    await until(`not exists(select from docket.print_letters where status = 'WAITING')
                 and not exists(select from docket.messages where status = 'PENDING')`);
  }

  await contact('Invitation', 'BSNOT', 'BSNE');
  const { register, maintenance } = docket.settings.reports;
  if (register?.url.startsWith('http://127.0.0.1') && !maintenance) {
    await reports.filing.file(systemActor('Example'), {
      companyNumber: FIRST_TO_FILE,
      idempotencyKey: 'example-plan',
      filerEmail: 'bryn.tolland@example.com',
      answers: {
        financialYearStart: lastYear.toISODate(),
        startDate: lastYear.toISODate(),
        endDate: lastYear.plus({ months: 6 }).minus({ days: 1 }).toISODate(),
        hasQualifyingContracts: false,
        confirmedBy: 'Bryn Tolland',
        confirmed: true,
      },
    });
  }
  await contact('Reminder', 'BSREM', 'BSRE');
  await addRule('Final reminder letter', 'BSRL', now.plus({ days: 7 }));
}
