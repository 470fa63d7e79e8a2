import { purgeOlderThan } from '../../db/in-batches.js';
import type { Sql } from '../../db/sql.js';
import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import { demandOpen, demandToFile, filerOf } from './access.js';
import { demandCompanyNumber } from './company-number.js';
import { FIELDS } from './form/answers.js';
import type { TypedAnswer, TypedAnswers } from './form/typed.js';
import type { SignIn } from './sign-in.js';

export interface Draft {
  /** Null until something is saved. */
  id: string | null;
  companyNumber: string;
  answers: TypedAnswers;
  expiresAt: Date | null;
}

export interface DraftAnswer extends TypedAnswer {
  name: string;
}

/** Well above the longest answer that can be filed, so that one which runs over is kept for shortening. */
const MAX_ANSWER_LENGTH = 100_000;

const COLUMNS = `id, company_number as "companyNumber", answers, saved_at + make_interval(days => $3) as "expiresAt"`;
const IS_LIVE = 'draft.saved_at > now() - make_interval(days => $3)';

/** One unfinished report for each filer and company, as typed. It outlives their session. */
export class Drafts {
  constructor(
    private readonly core: Core,
    private readonly signIn?: SignIn,
  ) {}

  async read(actor: Actor, typedNumber: string): Promise<Draft> {
    const [filer, companyNumber] = keyOf(actor, typedNumber);
    await this.signIn?.noteActivity(actor);
    const draft = await this.core.db.row<Draft>(
      `select ${COLUMNS} from docket.report_drafts draft where filer = $1 and company_number = $2 and ${IS_LIVE}`,
      [filer, companyNumber, this.days],
    );
    return draft ?? { id: null, companyNumber, answers: {}, expiresAt: null };
  }

  /** Changes these answers, right or wrong, and leaves the others. */
  async save(actor: Actor, typedNumber: string, answers: DraftAnswer[]): Promise<Draft> {
    const key = keyOf(actor, typedNumber);
    demandOpen(this.core.settings);
    await this.signIn?.noteActivity(actor);
    return this.core.db.one<Draft>(
      `insert into docket.report_drafts as draft (filer, company_number, answers) values ($1, $2, $4)
       on conflict (filer, company_number) do update
       set answers = case when ${IS_LIVE} then draft.answers || excluded.answers else excluded.answers end, saved_at = now()
       returning ${COLUMNS}`,
      [...key, this.days, JSON.stringify(typedAnswersOf(answers))],
    );
  }

  /** Returns whether there was one. */
  async discard(actor: Actor, typedNumber: string, sql: Sql = this.core.db): Promise<boolean> {
    const key = keyOf(actor, typedNumber);
    return (await sql.run('delete from docket.report_drafts where filer = $1 and company_number = $2', key)) > 0;
  }

  async purge(signal: AbortSignal): Promise<void> {
    await purgeOlderThan(this.core.db, 'docket.report_drafts', 'saved_at', this.days, signal);
  }

  private get days(): number {
    return this.core.settings.reports.draftDays;
  }
}

function keyOf(actor: Actor, typedNumber: string): [filer: string, companyNumber: string] {
  const companyNumber = demandCompanyNumber(typedNumber);
  demandToFile(actor, companyNumber);
  return [filerOf(actor, companyNumber), companyNumber];
}

export function typedAnswersOf(answers: DraftAnswer[]): TypedAnswers {
  const typed: TypedAnswers = {};
  const problems: Problem[] = [];
  answers.forEach(({ name, text, details }, index) => {
    const field = FIELDS.find((candidate) => candidate.name === name);
    const path = ['answers', String(index)];
    if (!field) {
      problems.push({ code: ProblemCode.INVALID, field: [...path, 'name'], message: 'A report has no such field' });
    } else if (text.length + (details?.length ?? 0) > MAX_ANSWER_LENGTH) {
      const message = `${field.label} is too long to save: shorten it to ${MAX_ANSWER_LENGTH.toLocaleString('en-GB')} characters`;
      problems.push({ code: ProblemCode.TOO_LARGE, field: [...path, 'text'], message });
    } else {
      typed[field.name] = { text: storable(text), details: details && storable(details) };
    }
  });
  Refusal.throwIfAny(problems);
  return typed;
}

function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}
