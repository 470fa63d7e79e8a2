import type { Database } from '../../../db/database.js';
import { loadMany } from '../../../db/loaders.js';
import type { Attempt } from '../../../db/work-queue.js';
import type { Action, ActionState } from '../../../entities/plans/actions.js';
import type { Case } from '../../../entities/plans/cases.js';
import type { Actions } from '../actions/actions.js';
import type { Context } from '../context.js';
import type { OwnHandler } from '../handlers/handler.js';
import { END_WORDING } from './endings.js';
import { because, dated, words, type Entry, type TimelineEntry } from './timeline-entry.js';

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

/** All that happened to a case, gathered from the areas where it happened. A page of cases costs one statement each. */
export class Timelines {
  readonly historyOf: (actionId: string) => Promise<ActionHistoryEntry[]>;
  private readonly ownHandlers: OwnHandler[];
  private readonly filingsOf: (caseId: string) => Promise<Filing[]>;

  constructor(
    { db, ownHandlers }: Context,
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
    this.ownHandlers = Object.values(ownHandlers);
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
    const [history, attempts, ...sending] = await Promise.all([
      this.historyOf(id),
      this.attemptsOf(id),
      ...this.ownHandlers.map((handler) => handler.timelineOf(action)),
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
      ...sending.flat(),
      ...history.map(({ at, event, state }): Entry => [
        at,
        'ACTION',
        `${type} action: ${words(event)}, now ${words(state)}`,
      ]),
    ]);
    return entries.map((entry) => ({ ...entry, actionId: id }));
  }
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
