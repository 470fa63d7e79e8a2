import { Follower } from '../../../db/follower.js';
import { loadEntity } from '../../../db/loaders.js';
import type { Page, PageRequest } from '../../../db/paging.js';
import { CaseEntity, type Case } from '../../../entities/plans/cases.js';
import { Refusal, type Problem } from '../../../support/errors.js';
import { holdOpenPlan } from '../action-plans.js';
import { TOPICS, type Context } from '../context.js';
import { asKey, found, problem } from '../input.js';
import { attributeNameProblem, draftCase, type CaseDraft, type CaseField, type GivenValue } from './drafts.js';
import { endCases, withIds } from './endings.js';
import { pathOf } from './fields.js';
import { CaseImport, type ImportOptions, type ImportResult } from './import.js';
import { listCases, type CaseListFilter } from './listing.js';
import { storeCases, type CaseChanges } from './store.js';

export const MAX_CASES_PER_CALL = 10_000;
const PIECE_BYTES = 64 * 1024;

type Values<Name extends string = string> = Partial<Record<Name, string | null>>;

export interface CaseInput extends Values<'surveyRef' | 'exerciseRef' | 'accessCode' | 'companyNumber'> {
  reference: string;
  recordTable?: string | null;
  recordKey?: string | null;
  contact?: object | null;
  address?: object | null;
  attributes?: unknown;
}

export class Cases {
  readonly find: (id: string) => Promise<Case | null>;
  readonly changes: Follower<Case>;

  constructor(private readonly context: Context) {
    this.find = loadEntity(context.db, CaseEntity);
    this.changes = new Follower(context.changes, TOPICS.case, this.find);
  }

  list(page: PageRequest, filter: CaseListFilter): Promise<Page<Case>> {
    return listCases(this.context.db, page, filter);
  }

  /** All or nothing. */
  async upsert(planId: string, inputs: CaseInput[]): Promise<CaseChanges> {
    if (inputs.length > MAX_CASES_PER_CALL) {
      throw Refusal.because('TOO_LARGE', `Send at most ${MAX_CASES_PER_CALL} cases at a time, or import a file`, [
        'cases',
      ]);
    }
    const problems: Problem[] = [];
    const positions = new Map<string, number>();
    const drafts = inputs.map((input, position) => {
      const refuse = (message: string, ...path: string[]): void => {
        problems.push(problem('INVALID', message, 'cases', String(position), ...path));
      };
      const draft = this.draft(input, refuse);
      const earlier = positions.get(draft.reference);
      if (earlier === undefined) positions.set(draft.reference, position);
      else if (draft.reference) refuse(`Case ${earlier} in this list has the same reference`, 'reference');
      return draft;
    });
    Refusal.throwIfAny(problems);
    return this.context.db.transaction((tx) => storeCases(tx, planId, drafts));
  }

  async import(
    planId: string,
    source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    options: ImportOptions,
  ): Promise<ImportResult> {
    const { db, records } = this.context;
    await db.transaction((tx) => holdOpenPlan(tx, planId));
    return new CaseImport(db, planId, records.tableNames, options).run(source);
  }

  /** Read in pieces, so that the parser never holds a whole upload's rows at once. */
  importText(planId: string, csv: string, options: ImportOptions): Promise<ImportResult> {
    const bytes = Buffer.from(csv);
    const pieces = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, index) =>
      bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
    );
    return this.import(planId, pieces, options);
  }

  /** Repeating it changes nothing. */
  async complete(id: string): Promise<Case> {
    const ended = await this.end(id, 'MARKED_COMPLETE');
    if (ended.status === 'CLOSED') throw Refusal.because('WRONG_STATE', 'The case is closed', ['id']);
    return ended;
  }

  /** A case that has already ended stays as it is. */
  close(id: string): Promise<Case> {
    return this.end(id, 'MARKED_CLOSED');
  }

  private async end(id: string, reason: 'MARKED_COMPLETE' | 'MARKED_CLOSED'): Promise<Case> {
    await this.context.db.transaction((tx) => endCases(this.context, tx, withIds([asKey(id)!]), reason));
    return found(await this.find(id), 'case', 'id');
  }

  private draft(
    { contact, address, attributes, ...rest }: CaseInput,
    refuse: (message: string, ...path: string[]) => void,
  ): CaseDraft {
    const fields = Object.entries({ ...rest, ...contact, ...address } as Values).filter(
      ([, value]) => value !== undefined,
    );
    const given = fields.map(([field, value]): GivenValue => [{ field: field as CaseField }, value ?? null]);

    if (typeof (attributes ?? {}) !== 'object' || Array.isArray(attributes)) {
      refuse('Give attributes as an object, such as {"region": "Wales"}', 'attributes');
    } else {
      for (const [attribute, value] of Object.entries(attributes ?? {}) as [
        string,
        string | number | boolean | null,
      ][]) {
        const nested =
          typeof value === 'object' && value !== null && 'An attribute holds text, a number, true, false or null';
        const message = attributeNameProblem(attribute) ?? nested;
        if (message) refuse(message, 'attributes', attribute.toWellFormed());
        else given.push([{ attribute }, value === null ? null : String(value)]);
      }
    }

    const { draft, faults } = draftCase(given, this.context.records.tableNames);
    for (const { source, message } of faults) {
      refuse(message, ...('field' in source ? pathOf(source.field) : ['attributes', source.attribute]));
    }
    return draft;
  }
}
