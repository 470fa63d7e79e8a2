export interface Culprit<Item> {
  item: Item;
  error: unknown;
}

/**
 * Runs work on a batch. If its items may be to blame for a failure, runs it on each half in turn, until the bad ones
 * fail alone, and returns those. Work that fails must leave nothing done.
 */
export async function byHalves<Item>(
  items: Item[],
  work: (part: Item[]) => Promise<unknown>,
  blamesItems: (error: unknown) => boolean,
): Promise<Culprit<Item>[]> {
  if (items.length === 0) return [];
  try {
    await work(items);
    return [];
  } catch (error) {
    if (!blamesItems(error)) throw error;
    if (items.length === 1) return [{ item: items[0]!, error }];
  }
  const half = items.length >> 1;
  return [
    ...(await byHalves(items.slice(0, half), work, blamesItems)),
    ...(await byHalves(items.slice(half), work, blamesItems)),
  ];
}
