import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ACTION_EVENTS, changesOn, isEcho, nextState } from '../../src/domain/plans/actions/state-machine.js';
import { ACTION_STATES } from '../../src/entities/plans/actions.js';

// Written out apart from the code's own table: a row for each event, a column for each state. "=" stays, "." is refused.
const GRID = `
                                SUBMITTED PENDING          ACTIVE           COMPLETED DECLINED CANCEL_SUBMITTED CANCEL_PENDING   CANCELLING       CANCELLED ABORTED
  REQUEST_DISTRIBUTED           PENDING   .                .                .         .        .                .                .                .         .
  REQUEST_ACCEPTED              .         ACTIVE           .                .         .        =                =                .                .         .
  REQUEST_DECLINED              .         DECLINED         .                .         .        =                =                .                .         .
  REQUEST_FAILED                .         SUBMITTED        SUBMITTED        .         .        =                =                .                .         .
  REQUEST_COMPLETED             COMPLETED COMPLETED        COMPLETED        .         .        =                =                .                .         .
  REQUEST_COMPLETED_DEACTIVATE  .         COMPLETED        COMPLETED        .         .        =                =                .                .         .
  REQUEST_COMPLETED_DISABLE     .         COMPLETED        COMPLETED        .         .        =                =                .                .         .
  REQUEST_CANCELLED             ABORTED   CANCEL_SUBMITTED CANCEL_SUBMITTED =         .        =                =                =                =         .
  REQUEST_RERUN                 .         .                .                .         .        .                .                .                .         SUBMITTED
  REQUEST_WITHDRAWN             .         CANCELLED        CANCELLED        CANCELLED .        .                .                .                .         .
  CANCELLATION_DISTRIBUTED      .         .                .                .         .        CANCEL_PENDING   .                .                .         .
  CANCELLATION_ACCEPTED         .         .                .                .         .        .                CANCELLING       .                .         .
  CANCELLATION_COMPLETED        .         .                .                .         .        .                CANCELLED        CANCELLED        .         .
  CANCELLATION_FAILED           .         .                .                .         .        .                CANCEL_SUBMITTED CANCEL_SUBMITTED .         .`;

const [states, ...rows] = GRID.trim()
  .split('\n')
  .map((line) => line.trim().split(/ +/));
const pairs = rows.flatMap(([event, ...cells]) => cells.map((cell, index) => [states[index], event, cell]));

test('the grid has every state and event', () => {
  expect(states).toEqual(ACTION_STATES);
  expect(rows.map(([event]) => event)).toEqual(ACTION_EVENTS);
  expect(pairs).toHaveLength(ACTION_STATES.length * ACTION_EVENTS.length);
});

test.each(pairs)('%s on %s: %s', (state, event, cell) => {
  expect(nextState(state, event)).toBe({ '.': undefined, '=': state }[cell] ?? (cell === '.' ? undefined : cell));
  expect(changesOn(event)[state]).toBe(cell.length > 1 ? cell : undefined);
});

test("a handler's answer, heard twice, is never an error and never moves the action again", () => {
  const isAnswer = (event) => !/DISTRIBUTED|CANCELLED|RERUN|WITHDRAWN/.test(event);
  const walk = fc.property(fc.array(fc.constantFrom(...ACTION_EVENTS), { maxLength: 60, size: 'max' }), (events) => {
    let state = 'SUBMITTED';
    for (const event of events) {
      const next = nextState(state, event);
      if (!next) continue;
      state = next;
      if (isAnswer(event)) expect(nextState(state, event) === state || isEcho(state, event)).toBe(true);
    }
  });
  fc.assert(walk, { seed: 5, numRuns: 300 });
});
