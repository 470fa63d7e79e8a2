import { hash } from 'node:crypto';
import { Refusal } from '../support/errors.js';
import type { Transaction } from './sql.js';

export interface IdempotentRequest {
  /** Keys are scoped to the caller and the operation. */
  caller: string;
  operation: string;
  key: string;
  input: unknown;
}

const MAX_KEY_LENGTH = 200;

/** Does the work once per key, and gives every repeat the id that it returned. A rollback frees the key. */
export async function onlyOnce(
  tx: Transaction,
  request: IdempotentRequest,
  work: () => Promise<string>,
): Promise<string> {
  const { caller, operation, key, input } = request;
  const field = ['idempotencyKey'];
  if (key.length === 0 || key.length > MAX_KEY_LENGTH) {
    throw Refusal.because('INVALID', `The idempotency key must have 1 to ${MAX_KEY_LENGTH} characters`, field);
  }
  const id = hash('sha256', JSON.stringify([caller, operation, key]));
  const inputHash = hash('sha256', JSON.stringify(input));
  // The empty update makes a concurrent repeat wait for the first, and then see its result.
  const [earlier] = await tx.prepared<{ input_hash: string; result: string | null }>(
    `insert into docket.idempotency_keys as used (id, input_hash) values ($1, $2)
     on conflict (id) do update set result = used.result returning input_hash, result`,
    [id, inputHash],
  );
  if (earlier?.input_hash !== inputHash) {
    throw Refusal.because('IDEMPOTENCY_KEY_REUSED', 'This idempotency key was used with different input', field);
  }
  if (earlier.result !== null) return earlier.result;
  const result = await work();
  await tx.prepared('update docket.idempotency_keys set result = $2 where id = $1', [id, result]);
  return result;
}
