import { expect, test } from '@jest/globals';
import { Batcher } from '../../src/db/batcher.js';

/** Adds the inputs at once, and reports the batches that were sent and what each caller was told. */
async function submit(inputs, options = {}, failure = (_batch) => undefined) {
  const batches = [];
  const run = async (batch) => {
    batches.push(batch);
    if (failure(batch)) throw failure(batch);
    return batch.map((input) => input.toUpperCase());
  };
  const batcher = new Batcher({ run, ...options });
  const answers = await Promise.all(inputs.map((input) => batcher.add(input).catch(() => 'failed')));
  return { batches, answers };
}

test('callers who arrive together share a statement', async () => {
  expect(await submit(['a', 'b', 'c'])).toEqual({ batches: [['a', 'b', 'c']], answers: ['A', 'B', 'C'] });
});

test.each([
  [1, 40, 1],
  [2, 5, 1],
  [2, 100, 2],
])('with %d lanes, %d callers who find a statement in flight make at most %d at once', async (lanes, count, most) => {
  const inFlight = { now: 0, most: 0 };
  const batches = [];
  let started, finish;
  const [firstStarted, gate] = [
    new Promise((resolve) => (started = resolve)),
    new Promise((resolve) => (finish = resolve)),
  ];
  const run = async (batch) => {
    batches.push(batch);
    inFlight.most = Math.max(inFlight.most, ++inFlight.now);
    started();
    await gate;
    inFlight.now--;
    return batch;
  };
  const batcher = new Batcher({ run, lanes });
  const first = batcher.add('first');
  await firstStarted;
  const inputs = [...Array(count).keys()];
  const later = inputs.map((input) => batcher.add(input));
  finish();
  expect(await Promise.all([first, ...later])).toEqual(['first', ...inputs]);
  expect([batches[0], batches.flat(), inFlight.most]).toEqual([['first'], ['first', ...inputs], most]);
});

test('a batch is bounded by rows and by bytes', async () => {
  const { batches } = await submit(['a', 'b', 'c', 'd', 'eeeee', 'f'], {
    maxRows: 2,
    maxBytes: 4,
    sizeOf: (input) => input.length,
  });
  expect(batches).toEqual([['a', 'b'], ['c', 'd'], ['eeeee'], ['f']]);
});

test('after a rollback, each caller gets its own result', async () => {
  const { answers } = await submit(
    ['a', 'b', 'bad', 'c'],
    {},
    (batch) => batch.includes('bad') && { severity: 'ERROR', code: '23502' },
  );
  expect(answers).toEqual(['A', 'B', 'failed', 'C']);
});

test('after a lost connection, nothing is sent again', async () => {
  const result = await submit(['a', 'b', 'c'], {}, (batch) => batch.length > 1 && new Error('Connection terminated'));
  expect(result).toEqual({ batches: [['a', 'b', 'c']], answers: ['failed', 'failed', 'failed'] });
});
