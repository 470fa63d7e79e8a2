import type { Transaction } from '../../../db/sql.js';
import type { Action, ActionType } from '../../../entities/plans/actions.js';
import type { ActionRequest } from '../../printing/instruction.js';
import type { Entry } from '../cases/timeline-entry.js';

export const ENDINGS = ['REQUEST_COMPLETED', 'REQUEST_DECLINED'] as const;

/** A handler that is part of Docket: all that plans need from it. */
export interface OwnHandler {
  /** What a person must put right before any action of this type can be sent. */
  obstacle?(type: ActionType): string | undefined;
  /** Only stores the requests, in the caller's transaction. */
  send(tx: Transaction, requests: ActionRequest[], type: ActionType): Promise<unknown>;
  /** For each way that an action can end, a condition on `docket.actions a` that holds once it has. */
  endings: Partial<Record<(typeof ENDINGS)[number], string>>;
  /** Stops what has not gone out, and returns the actions of which nothing has. Other handlers' are passed over. */
  withdraw(tx: Transaction, actionIds: string[], why: string): Promise<string[]>;
  timelineOf(action: Action): Promise<Entry[]>;
}
