const TEXT_TYPE = 25;
const NULL_LENGTH = -1;

/** A `text[]` parameter in Postgres's binary format, which spares both sides from escaping every quote. */
export function textArray(items: (string | null)[]): Buffer {
  const [dimensions, hasNulls, firstIndex] = [1, Number(items.includes(null)), 1];
  const header = [dimensions, hasNulls, TEXT_TYPE, items.length, firstIndex];
  const size = items.reduce((sum, item) => sum + 4 + Buffer.byteLength(item ?? ''), header.length * 4);
  const buffer = Buffer.allocUnsafe(size);

  let at = 0;
  for (const field of header) at = buffer.writeInt32BE(field, at);
  for (const item of items) {
    const length = item === null ? 0 : buffer.write(item, at + 4);
    at = buffer.writeInt32BE(item === null ? NULL_LENGTH : length, at) + length;
  }
  return buffer;
}

/** Turns rows into one such parameter for each column. */
export function textColumns(rows: (string | null)[][]): Buffer[] {
  return (rows[0] ?? []).map((_cell, index) => textArray(rows.map((row) => row[index] ?? null)));
}
