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

test('the first caller does not wait, and the rest share a statement', async () => {
  expect(await submit(['a', 'b', 'c'])).toEqual({ batches: [['a'], ['b', 'c']], answers: ['A', 'B', 'C'] });
});

test('a batch is bounded by rows and by bytes', async () => {
  const { batches } = await submit(['a', 'b', 'c', 'd', 'eeeee', 'f'], {
    maxRows: 2,
    maxBytes: 4,
    sizeOf: (input) => input.length,
  });
  expect(batches).toEqual([['a'], ['b', 'c'], ['d'], ['eeeee'], ['f']]);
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
  expect(result).toEqual({ batches: [['a'], ['b', 'c']], answers: ['A', 'failed', 'failed'] });
});
