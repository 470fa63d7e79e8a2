import { announce } from '../../db/change-feed.js';
import { onlyOnce } from '../../db/idempotency.js';
import type { Transaction } from '../../db/sql.js';
import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import { ownerFor } from '../messages/access.js';
import { demandOpen, demandToFile, filerOf, signedInFor } from './access.js';
import type { Companies } from './companies.js';
import { MALFORMED_COMPANY_NUMBER, tidyCompanyNumber } from './company-number.js';
import { today, type Day } from './days.js';
import { typedAnswersOf, type DraftAnswer, type Drafts } from './drafts.js';
import type { Answers } from './form/answers.js';
import { checkTyped } from './form/typed.js';
import { checkAnswers, type Calendar, type Checked } from './form/validation.js';
import type { Notices } from './notices.js';
import { REPORT_TOPIC, type Report } from './report.js';
import type { SignIn } from './sign-in.js';
import type { ReportStore } from './store.js';

export interface FilingRequest {
  companyNumber: string;
  idempotencyKey: string;
  /** Ignored for a signed-in filer. Without one, there is no confirmation. */
  filerEmail?: string | null;
}

export interface FiledReport {
  reportId: number;
  companyNumber: string;
  endDate: Day;
}

export type FilingListener = (tx: Transaction, filed: FiledReport) => Promise<void>;

interface Collaborators {
  store: ReportStore;
  companies: Companies;
  drafts: Drafts;
  notices: Notices;
  signIn?: SignIn;
}

interface Submission {
  checked: Checked;
  /** The argument that holds the answers, for the paths of their problems. */
  argument: string;
  /** What a repeat of the request must match. */
  input: unknown;
  alongside?: (tx: Transaction) => Promise<void>;
}

export class Filing {
  private readonly listeners: FilingListener[] = [];

  constructor(
    private readonly core: Core,
    private readonly parts: Collaborators,
  ) {}

  get calendar(): Calendar {
    const { timeZone, reports } = this.core.settings;
    return { today: today(timeZone), dutyStart: reports.dutyStart };
  }

  /** The listener runs inside each filing's transaction. Imports do not reach it. */
  onFiled(listener: FilingListener): void {
    this.listeners.push(listener);
  }

  file(actor: Actor, { answers, ...request }: FilingRequest & { answers: Answers }): Promise<Report> {
    const checked = checkAnswers(answers, this.calendar);
    return this.submit(actor, request, { checked, argument: 'input', input: checked.answers });
  }

  /** Files the draft, with any last answers, and clears it. */
  async fileDraft(actor: Actor, request: FilingRequest, lastAnswers: DraftAnswer[]): Promise<Report> {
    const { drafts } = this.parts;
    const draft = await drafts.read(actor, request.companyNumber);
    return this.submit(actor, request, {
      checked: checkTyped({ ...draft.answers, ...typedAnswersOf(lastAnswers) }, this.calendar),
      argument: 'answers',
      input: 'draft',
      alongside: async (tx) => {
        if (await drafts.discard(actor, draft.companyNumber, tx)) return;
        throw Refusal.because('WRONG_STATE', 'There is no draft: it has been filed or discarded');
      },
    });
  }

  private async submit(actor: Actor, request: FilingRequest, submission: Submission): Promise<Report> {
    const companyNumber = tidyCompanyNumber(request.companyNumber) ?? '';
    demandToFile(actor, companyNumber);
    await this.parts.signIn?.noteActivity(actor);
    const filer = filerOf(actor, companyNumber);
    const givenEmail = request.filerEmail?.trim() ? request.filerEmail.trim() : null;
    const signedIn = signedInFor(actor, companyNumber);
    const email = signedIn?.email ?? givenEmail;

    // A repeat must get its report whatever has changed since, so a refusal counts only once the key proves new.
    const vetting = this.vet(actor, companyNumber, email, submission);
    await vetting.catch(() => undefined);

    const input = [companyNumber, email, submission.input];
    const once = { caller: filer, operation: 'reportFile', key: request.idempotencyKey, input };
    const outcome = { isNew: false };
    const id = await this.core.db.transaction((tx) =>
      onlyOnce(tx, once, async () => {
        const companyName = await vetting;
        await submission.alongside?.(tx);
        const report = await insertReport(tx, { companyNumber, companyName, filer, email }, submission.checked);
        if (email) await this.parts.notices.confirm(tx, report, email, signedIn ? ownerFor(signedIn) : actor.id);
        for (const listener of this.listeners)
          await listener(tx, { reportId: report.id, companyNumber, endDate: report.endDate });
        await announce(tx, REPORT_TOPIC, [...report.earlierIds, report.id]);
        outcome.isNew = true;
        return String(report.id);
      }),
    );

    const report = await this.parts.store.find(id);
    if (!report) throw new Error(`Report ${id} was filed but cannot be found`);
    if (outcome.isNew) this.parts.notices.callWebhook(report);
    return report;
  }

  /** Gives the company's name, or refuses with every problem at once. */
  private async vet(
    actor: Actor,
    companyNumber: string,
    email: string | null,
    submission: Submission,
  ): Promise<string> {
    demandOpen(this.core.settings);
    const problems: Problem[] = submission.checked.problems.map(({ field, code, message }) => ({
      code: ProblemCode[code],
      field: [submission.argument, field],
      message,
    }));
    if (email && !(email.length <= 320 && /^[^\s@\p{C}]+@[^\s@\p{C}]+$/u.test(email))) {
      problems.push({
        code: ProblemCode.INVALID,
        field: ['filerEmail'],
        message: 'Enter an e-mail address, like name@example.com',
      });
    }
    const name = await this.nameOf(companyNumber).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal([...error.problems, ...problems]) : error;
    });
    Refusal.throwIfAny(problems);
    const signedIn = signedInFor(actor, companyNumber);
    if (signedIn) await this.parts.signIn?.verify(signedIn);
    return name;
  }

  private async nameOf(companyNumber: string): Promise<string> {
    if (!companyNumber) throw new Refusal([MALFORMED_COMPANY_NUMBER]);
    const company = await this.parts.companies.onRegister(companyNumber, 'trusted');
    if (!company)
      throw Refusal.because('NOT_FOUND', `Companies House has no company ${companyNumber}`, ['companyNumber']);
    return company.name;
  }
}

interface Filer {
  companyNumber: string;
  companyName: string;
  filer: string;
  email: string | null;
}

type Inserted = Pick<Report, 'id' | 'companyNumber' | 'companyName' | 'startDate' | 'endDate'> & {
  /** The reports that this one supersedes. */
  earlierIds: number[];
};

function insertReport(tx: Transaction, by: Filer, { answers, regime }: Checked): Promise<Inserted> {
  return tx.one<Inserted>(
    `with report as (
       insert into docket.reports (company_number, company_name, regime, start_date, end_date, answers)
       values ($1, $2, $3, $4, $5, $6) returning *
     ), filer as (
       insert into docket.report_filers (report_id, filer, email) select id, $7, $8 from report
     )
     select id, company_number as "companyNumber", company_name as "companyName",
       start_date as "startDate", end_date as "endDate",
       array(select id from docket.reports where (company_number, end_date, start_date) = ($1, $5, $4)) as "earlierIds"
     from report`,
    [
      by.companyNumber,
      by.companyName,
      regime,
      answers.startDate,
      answers.endDate,
      JSON.stringify(answers),
      by.filer,
      by.email,
    ],
  );
}
