import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Pacer } from '../../admin/src/api/pacer.js';
import { Pulse } from '../../src/domain/operations/pulse.js';

beforeEach(() => void jest.useFakeTimers({ now: 0 }));
afterEach(() => void jest.useRealTimers());

/** Calls it every 10 ms for so long, then lets all settle. */
async function flood(call, milliseconds) {
  for (let at = 0; at < milliseconds; at += 10) {
    call();
    await jest.advanceTimersByTimeAsync(10);
  }
  await jest.advanceTimersByTimeAsync(20_000);
}

function pacerOf(readMs) {
  const reads = [];
  const read = () => new Promise<void>((resolve) => setTimeout(resolve, readMs, reads.push(Date.now())));
  return { reads, pacer: new Pacer(read, 300) };
}

test('a flood of changes makes few reads, and one of them after the last change', async () => {
  const { reads, pacer } = pacerOf(20);
  await flood(() => pacer.soon(), 900);
  expect(reads).toEqual([0, 320, 640, 960]);
});

test('a slow server is read less often', async () => {
  const { reads, pacer } = pacerOf(500);
  await flood(() => pacer.soon(), 3000);
  expect(reads).toEqual([0, 2500, 5000]);
});

test("the page's own change is read without a rest, but never alongside another read", async () => {
  const { reads, pacer } = pacerOf(20);
  await flood(() => pacer.now(), 20);
  expect(reads).toEqual([0, 20]);
});

test('the overview is told once a second in a flood, once after it, and then every 30 s', async () => {
  let announce;
  const changes = new Pulse({ onAny: (listener) => (announce = listener) }).follow();
  const told = [];
  const listening = (async () => {
    for await (const { item } of changes) told.push(item.getTime());
  })();
  await flood(announce, 2500);
  await jest.advanceTimersByTimeAsync(15_000);
  await changes.return();
  await listening;
  expect(told).toEqual([0, 1000, 2000, 3000, 33_000]);
});
