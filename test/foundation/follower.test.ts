import { expect, test } from '@jest/globals';
import { Follower } from '../../src/db/follower.js';

function follow(items) {
  const reads = [];
  let announce;
  const feed = { on: (_, listener) => (announce = listener) };
  const follower = new Follower(feed, 'item', async (id) => (reads.push(id), items[id] ?? null));
  const change = async (ids) => {
    announce(ids);
    await new Promise(setImmediate);
  };
  return { follower, reads, change };
}

const next = async (subscriber) => (await subscriber.next()).value;

test('with an id the current state comes first, and changes coalesce', async () => {
  const items = { a: 'first', b: 'other' };
  const { follower, change } = follow(items);
  const subscriber = follower.follow('a');
  expect(await next(subscriber)).toEqual({ resync: false, item: 'first' });
  for (items.a of ['second', 'third']) await change(['a', 'b']);
  expect(await next(subscriber)).toEqual({ resync: false, item: 'third' });
  await change(null);
  expect(await next(subscriber)).toEqual({ resync: true, item: 'third' });
});

test('a change is read once however many follow it, and each sees only what they may', async () => {
  const { follower, reads, change } = follow({ a: 'private', b: 'public' });
  const everyone = Array.from({ length: 100 }, () => follower.follow());
  const limited = follower.follow(null, (item) => item === 'public');
  await change(['a', 'b']);
  expect(reads).toEqual(['a', 'b']);
  expect((await next(everyone[99])).item).toBe('private');
  expect((await next(limited)).item).toBe('public');
  expect((await next(follower.follow('a', (item) => item === 'public'))).item).toBeNull();
});

test('a subscriber who falls behind is told to resync', async () => {
  const items = Object.fromEntries(Array.from({ length: 600 }, (_, id) => [id, `item ${id}`]));
  const { follower, change } = follow(items);
  const subscriber = follower.follow();
  await change(Object.keys(items));
  expect(await next(subscriber)).toEqual({ resync: true, item: null });
});

test('ending a waiting subscriber removes it', async () => {
  const { follower } = follow({});
  const subscriber = follower.follow();
  const waiting = subscriber.next();
  await subscriber.return();
  expect([(await waiting).done, follower.size]).toEqual([true, 0]);
});
