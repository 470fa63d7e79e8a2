const TEXT_TYPE = 25;
const NULL_LENGTH = -1;
const HEADER_BYTES = 20;
const MOST_BYTES_A_CHARACTER = 3;

/** A `text[]` parameter in Postgres's binary format, which spares both sides from escaping every quote. */
export function textArray(items: (string | null)[]): Buffer {
  const size = items.reduce((sum, item) => sum + 4 + Buffer.byteLength(item ?? ''), HEADER_BYTES);
  const buffer = Buffer.allocUnsafe(size);
  let at = writeHeader(buffer, items.length, items.includes(null));
  for (const item of items) at = writeItem(buffer, item, at);
  return buffer;
}

/** Turns rows into one such parameter for each column. */
export function textColumns(rows: (string | null)[][]): Buffer[] {
  return (rows[0] ?? []).map((_cell, index) => textArray(rows.map((row) => row[index] ?? null)));
}

/** Builds such a parameter an item at a time, without keeping the strings. */
export class TextArrayBuilder {
  bytes = HEADER_BYTES;
  private buffer = Buffer.allocUnsafe(HEADER_BYTES);
  private count = 0;
  private hasNulls = false;

  add(item: string | null): void {
    const needed = this.bytes + 4 + (item?.length ?? 0) * MOST_BYTES_A_CHARACTER;
    if (needed > this.buffer.length) {
      const larger = Buffer.allocUnsafe(2 * needed);
      this.buffer.copy(larger, 0, 0, this.bytes);
      this.buffer = larger;
    }
    this.bytes = writeItem(this.buffer, item, this.bytes);
    this.hasNulls ||= item === null;
    this.count++;
  }

  build(): Buffer {
    writeHeader(this.buffer, this.count, this.hasNulls);
    return this.buffer.subarray(0, this.bytes);
  }
}

function writeHeader(buffer: Buffer, count: number, hasNulls: boolean): number {
  const [dimensions, firstIndex] = [1, 1];
  const header = [dimensions, Number(hasNulls), TEXT_TYPE, count, firstIndex];
  return header.reduce((at, field) => buffer.writeInt32BE(field, at), 0);
}

function writeItem(buffer: Buffer, item: string | null, at: number): number {
  const length = item === null ? 0 : buffer.write(item, at + 4);
  return buffer.writeInt32BE(item === null ? NULL_LENGTH : length, at) + length;
}
