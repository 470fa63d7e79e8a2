import type { Database } from '../../../db/database.js';
import { loadMany, loadOne } from '../../../db/loaders.js';
import type { Attempt } from '../../../db/work-queue.js';
import type { Action, ActionState } from '../../../entities/plans/actions.js';
import type { Case } from '../../../entities/plans/cases.js';
import type { Message } from '../../messages/message.js';
import { findLetters, type LetterProgress } from '../../printing/letter-store.js';
import type { Actions } from '../actions/actions.js';
import type { Context } from '../context.js';
import { END_WORDING } from './endings.js';

export const TIMELINE_KINDS = ['CASE', 'ACTION', 'LETTER', 'FILE', 'EMAIL', 'RECEIPT', 'FILING'] as const;

export interface TimelineEntry {
  at: Date;
  kind: (typeof TIMELINE_KINDS)[number];
  /** Holds no personal data. */
  summary: string;
  actionId?: string;
  /** Of the export file, message or report that the entry is about. */
  subjectId?: string;
}

export interface ActionHistoryEntry {
  actionId: string;
  at: Date;
  event: string;
  state: ActionState;
  situation: string | null;
}

interface Filing {
  case_id: string;
  id: number;
  filed_at: Date;
  end_date: string;
}

type Entry = [at: Date | null | undefined, kind: TimelineEntry['kind'], summary: string, subjectId?: string];

const words = (name: string): string => name.toLowerCase().replaceAll('_', ' ');
const because = (reason: string | null | undefined): string => (reason ? `: ${reason}` : '');

/** All that happened to a case, gathered from the areas where it happened. A page of cases costs one statement each. */
export class Timelines {
  readonly historyOf: (actionId: string) => Promise<ActionHistoryEntry[]>;
  readonly letterOf: (actionId: string) => Promise<LetterProgress | null>;
  readonly messagesOf: (actionId: string) => Promise<Message[]>;
  private readonly filingsOf: (caseId: string) => Promise<Filing[]>;

  constructor(
    { db, emails }: Context,
    private readonly actions: Actions,
    readonly attemptsOf: (actionId: string) => Promise<Attempt[]>,
  ) {
    this.historyOf = loadMany<ActionHistoryEntry>({
      read: (ids) =>
        db.rows('select *, action_id as "actionId" from docket.action_events where action_id = any($1) order by id', [
          ids,
        ]),
      keyOf: (entry) => entry.actionId,
    });
    this.letterOf = loadOne({ read: (ids) => findLetters(db, ids), keyOf: (letter) => letter.actionId });
    this.messagesOf = loadMany({
      read: (ids) => emails.ofSources(db, 'ACTION', ids),
      keyOf: (message) => message.sourceId,
    });
    this.filingsOf = loadMany({ read: (ids) => readFilings(db, ids), keyOf: (filing) => filing.case_id });
  }

  /** Oldest first. */
  async of(subject: Case): Promise<TimelineEntry[]> {
    const [actions, filings] = await Promise.all([this.actions.ofCase(subject.id), this.filingsOf(subject.id)]);
    const ofActions = await Promise.all(actions.toReversed().map((action) => this.ofAction(action)));
    const ofCase = dated([
      [subject.arrivedAt, 'CASE', 'The case joined the plan'],
      ...filings.map(({ id, filed_at, end_date }): Entry => [
        filed_at,
        'FILING',
        `Report filed for the period ending ${end_date}`,
        String(id),
      ]),
      [subject.endedAt, 'CASE', subject.endReason ? END_WORDING[subject.endReason] : ''],
      [subject.purgedAt, 'CASE', 'Its personal data was deleted'],
    ]);
    return [...ofCase, ...ofActions.flat()].sort((a, b) => a.at.getTime() - b.at.getTime());
  }

  private async ofAction(action: Action): Promise<TimelineEntry[]> {
    const { id, actionType: type } = action;
    const [history, attempts, letter, messages] = await Promise.all([
      this.historyOf(id),
      this.attemptsOf(id),
      this.letterOf(id),
      this.messagesOf(id),
    ]);
    const entries = dated([
      [action.createdAt, 'ACTION', `${type} action made by ${action.ruleId ? 'a rule' : action.createdBy}`],
      ...attempts.map(({ at, error }): Entry => [
        at,
        'ACTION',
        `${type} action could not be prepared${because(error)}`,
      ]),
      [
        action.problem && action.updatedAt,
        'ACTION',
        `${type} action ${words(action.problem ?? '')}${because(action.problemMessage)}`,
      ],
      [action.route === 'AMQP' ? action.distributedAt : null, 'ACTION', `${type} instruction queued for its handler`],
      ...(letter ? letterEntries(type, letter) : []),
      ...messages.flatMap((message) => messageEntries(type, message)),
      ...history.map(({ at, event, state }): Entry => [
        at,
        'ACTION',
        `${type} action: ${words(event)}, now ${words(state)}`,
      ]),
    ]);
    return entries.map((entry) => ({ ...entry, actionId: id }));
  }
}

function dated(entries: Entry[]): TimelineEntry[] {
  return entries.flatMap(([at, kind, summary, subjectId]) => (at ? { at, kind, summary, subjectId } : []));
}

function letterEntries(type: string, { status, holdReason, receivedAt, changedAt, file }: LetterProgress): Entry[] {
  const entries: Entry[] = [[receivedAt, 'LETTER', `${type} letter waiting to be printed`]];
  if (status === 'HELD') entries.push([changedAt, 'LETTER', `${type} letter held${because(holdReason)}`]);
  if (status === 'CANCELLED') entries.push([changedAt, 'LETTER', `${type} letter withdrawn`]);
  if (!file) return entries;
  const doubt = file.status === 'FAILED' || file.status === 'UNCERTAIN' ? `, which is ${words(file.status)}` : '';
  return [
    ...entries,
    [file.createdAt, 'FILE', `${type} letter put in ${file.name}${doubt}`, file.id],
    [file.sentAt, 'FILE', `${file.name} delivered to the printer`, file.id],
  ];
}

function messageEntries(type: string, { id, status, reason, createdAt, sentAt, finishedAt }: Message): Entry[] {
  const isReceipt = sentAt !== null && status !== 'CANCELLED';
  return [
    [
      createdAt,
      'EMAIL',
      status === 'HELD' ? `${type} e-mail held${because(reason)}` : `${type} e-mail waiting to be sent`,
      id,
    ],
    [sentAt, 'EMAIL', `${type} e-mail sent`, id],
    [finishedAt, isReceipt ? 'RECEIPT' : 'EMAIL', `${type} e-mail ${words(status)}${because(reason)}`, id],
  ];
}

/** The company's reports that fall in the plan's period, or that were filed while the case was held. */
function readFilings(db: Database, caseIds: string[]): Promise<Filing[]> {
  return db.rows(
    `select c.id as case_id, r.id, r.filed_at, r.end_date
     from docket.cases c join docket.action_plans p on p.id = c.plan_id
     join docket.reports r on r.company_number = c.details ->> 'companyNumber' and r.archived_at is null
     where c.id = any($1)
       and (r.end_date between p.period_start and p.period_end or r.filed_at between c.arrived_at and coalesce(c.ended_at, now()))`,
    [caseIds],
  );
}
