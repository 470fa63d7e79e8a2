import type { ColumnValues } from '../../domain/records/column-values.js';
import type { SavedRecord } from '../../domain/records/saved-record.js';
import { membersOf, splitJson } from '../../support/json-text.js';
import { HttpError } from './error-pages.js';

/** As many as one knex statement could ever insert. */
const MAX_RECORDS = 65_535;

/** An object of column values or, where a list is allowed, a list of them. */
export function readBody(body: unknown, listAllowed: boolean): ColumnValues[] {
  const json = typeof body === 'string' ? body.trim() : '';
  const items = listAllowed && json.startsWith('[') ? splitJson(json, 1).parts.map(({ text }) => text) : [json];
  if (items.length > MAX_RECORDS) throw new HttpError(413, `A list may hold at most ${MAX_RECORDS} records`);
  try {
    JSON.parse(json);
  } catch {
    throw new HttpError(400, 'The body is not valid JSON');
  }
  return items.map((item) => {
    if (!item.startsWith('{')) throw new HttpError(400, 'A record must be an object of column values');
    return membersOf(splitJson(item, 1));
  });
}

/** Forms send an e-mail address in a path as the hex of its bytes. */
export function readLookupValue(column: string, value: string): string {
  return column === 'email' && /^(?:[\da-f]{2})+$/i.test(value) ? Buffer.from(value, 'hex').toString() : value;
}

/** Without the brackets, so that a long answer can be sent in parts. */
export function writeRows(records: SavedRecord[]): string {
  return records.map(writeRow).join(',');
}

function writeRow(record: SavedRecord): string {
  const [members, expiresAt] = [record.members(), record.expiresAt];
  return expiresAt ? `{${members}${members && ','}"expires_at":"${expiresAt}"}` : `{${members}}`;
}
