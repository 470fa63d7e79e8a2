import { ACTION_STATES, type ActionState } from '../../../entities/plans/actions.js';

export const ACTION_EVENTS = [
  'REQUEST_DISTRIBUTED',
  'REQUEST_ACCEPTED',
  'REQUEST_DECLINED',
  'REQUEST_FAILED',
  'REQUEST_COMPLETED',
  'REQUEST_COMPLETED_DEACTIVATE',
  'REQUEST_COMPLETED_DISABLE',
  'REQUEST_CANCELLED',
  'REQUEST_RERUN',
  'REQUEST_WITHDRAWN',
  'CANCELLATION_DISTRIBUTED',
  'CANCELLATION_ACCEPTED',
  'CANCELLATION_COMPLETED',
  'CANCELLATION_FAILED',
] as const;
export type ActionEvent = (typeof ACTION_EVENTS)[number];

type Moves = Partial<Record<ActionEvent, ActionState>>;

const DONE = ['REQUEST_COMPLETED', 'REQUEST_COMPLETED_DEACTIVATE', 'REQUEST_COMPLETED_DISABLE'] as const;
const ANSWERS_TO_REQUEST = ['REQUEST_ACCEPTED', 'REQUEST_DECLINED', 'REQUEST_FAILED', ...DONE] as const;
const ANSWERS_TO_CANCEL = ['CANCELLATION_ACCEPTED', 'CANCELLATION_COMPLETED', 'CANCELLATION_FAILED'] as const;

function each(events: readonly ActionEvent[], next: ActionState): Moves {
  return Object.fromEntries(events.map((event) => [event, next]));
}

/** Every move an action can make. REQUEST_WITHDRAWN means Docket took back its own letter or e-mails, all unsent. */
const MOVES: Record<ActionState, Moves> = {
  SUBMITTED: { REQUEST_DISTRIBUTED: 'PENDING', REQUEST_COMPLETED: 'COMPLETED', REQUEST_CANCELLED: 'ABORTED' },
  PENDING: {
    ...each(DONE, 'COMPLETED'),
    REQUEST_ACCEPTED: 'ACTIVE',
    REQUEST_DECLINED: 'DECLINED',
    REQUEST_FAILED: 'SUBMITTED',
    REQUEST_CANCELLED: 'CANCEL_SUBMITTED',
    REQUEST_WITHDRAWN: 'CANCELLED',
  },
  ACTIVE: {
    ...each(DONE, 'COMPLETED'),
    REQUEST_FAILED: 'SUBMITTED',
    REQUEST_CANCELLED: 'CANCEL_SUBMITTED',
    REQUEST_WITHDRAWN: 'CANCELLED',
  },
  COMPLETED: { REQUEST_CANCELLED: 'COMPLETED', REQUEST_WITHDRAWN: 'CANCELLED' },
  DECLINED: {},
  CANCEL_SUBMITTED: {
    ...each([...ANSWERS_TO_REQUEST, 'REQUEST_CANCELLED'], 'CANCEL_SUBMITTED'),
    CANCELLATION_DISTRIBUTED: 'CANCEL_PENDING',
  },
  CANCEL_PENDING: {
    ...each([...ANSWERS_TO_REQUEST, 'REQUEST_CANCELLED'], 'CANCEL_PENDING'),
    CANCELLATION_ACCEPTED: 'CANCELLING',
    CANCELLATION_COMPLETED: 'CANCELLED',
    CANCELLATION_FAILED: 'CANCEL_SUBMITTED',
  },
  CANCELLING: {
    REQUEST_CANCELLED: 'CANCELLING',
    CANCELLATION_COMPLETED: 'CANCELLED',
    CANCELLATION_FAILED: 'CANCEL_SUBMITTED',
  },
  CANCELLED: { REQUEST_CANCELLED: 'CANCELLED' },
  ABORTED: { REQUEST_RERUN: 'SUBMITTED' },
};

/** Feedback about a step that the action has already passed. A broker may deliver a message twice, or late. */
const ECHOES: Record<ActionState, readonly ActionEvent[]> = {
  SUBMITTED: ['REQUEST_ACCEPTED', 'REQUEST_FAILED'],
  PENDING: [],
  ACTIVE: ['REQUEST_ACCEPTED'],
  COMPLETED: ['REQUEST_ACCEPTED', ...DONE, ...ANSWERS_TO_CANCEL],
  DECLINED: ['REQUEST_DECLINED', ...ANSWERS_TO_CANCEL],
  CANCEL_SUBMITTED: ['CANCELLATION_ACCEPTED', 'CANCELLATION_FAILED'],
  CANCEL_PENDING: [],
  CANCELLING: [...ANSWERS_TO_REQUEST, 'CANCELLATION_ACCEPTED'],
  CANCELLED: [...ANSWERS_TO_REQUEST, ...ANSWERS_TO_CANCEL],
  ABORTED: ['REQUEST_FAILED', ...ANSWERS_TO_CANCEL],
};

/** Undefined when the move is forbidden. */
export function nextState(state: ActionState, event: ActionEvent): ActionState | undefined {
  return MOVES[state][event];
}

export function isEcho(state: ActionState, event: ActionEvent): boolean {
  return ECHOES[state].includes(event);
}

/** The states that an event changes, each with where it leads: the table's column, in a form that SQL can look up. */
export function changesOn(event: ActionEvent): Partial<Record<ActionState, ActionState>> {
  const moves = ACTION_STATES.map((state) => [state, nextState(state, event) ?? state] as const);
  return Object.fromEntries(moves.filter(([state, next]) => state !== next));
}
