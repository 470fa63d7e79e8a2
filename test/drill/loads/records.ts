import { DateTime } from 'luxon';
import { PAGE_INFO, USER_ERRORS } from '../callers.js';
import type { Breach, Load } from '../guarantees.js';
import type { Random } from '../random.js';
import type { Rig } from '../rig.js';

const TABLE = 'saved_applications';
const RECORD = `record { key expiresAt } ${USER_ERRORS}`;
const CREATE = `mutation ($data: JSON!) { recordCreate(table: "${TABLE}", data: $data) { ${RECORD} } }`;
const UPDATE = `mutation ($key: ID!, $data: JSON!) { recordUpdate(table: "${TABLE}", key: $key, data: $data) { ${RECORD} } }`;
const DELETE = `mutation ($key: ID!) { recordDelete(table: "${TABLE}", key: $key) { ${USER_ERRORS} } }`;
const LIST = `query ($after: String) { records(table: "${TABLE}", first: 100, after: $after) { nodes { data } ${PAGE_INFO} } }`;
const DELETED = 'deleted';

const now = () => DateTime.now().setZone('Europe/London');

interface Form {
  email: string;
  /** The last day on which it must be kept, as Docket gave it. */
  keptThrough: string;
  expiredAtBirth: boolean;
  /** The last write that was acknowledged, and any later one that got no answer. */
  mayHold: (number | typeof DELETED)[];
}

/** People who save a form, change it and sometimes delete it. Some drafts are old enough for retention to take. */
export class RecordsLoad implements Load {
  private readonly forms: Form[] = [];
  private begun = 0;
  private writes = 0;

  constructor(
    private readonly rig: Rig,
    private readonly random: Random,
  ) {}

  async step(): Promise<void> {
    const { callers } = this.rig;
    const random = this.random.fork();
    const email = `form-${this.begun++}@example.com`;
    const created_at = now().minus({ days: random.pick([0, 0, random.between(4, 12), 40]) });
    const made = await callers.call(CREATE, { data: { email, created_at, session: { page: 0 } } }).catch(() => null);
    if (!made) return;
    const { key, expiresAt } = made.record;
    const expiredAtBirth = expiresAt < now().toISODate();
    const form: Form = { email, keptThrough: expiresAt, expiredAtBirth, mayHold: [0] };
    this.forms.push(form);
    this.writes++;
    if (expiredAtBirth) return;

    const writes: [number | typeof DELETED, () => Promise<unknown>][] = [
      [1, () => callers.rest('PATCH', `/${TABLE}/${key}`, { session: { page: 1 } })],
      [2, () => callers.call(UPDATE, { key, data: { session: { page: 2 } } })],
      [DELETED, () => callers.call(DELETE, { key })],
    ];
    for (const [state, write] of writes.slice(0, random.between(0, 3))) {
      form.mayHold.push(state);
      if (!(await write().catch(() => null))) return;
      form.mayHold = [state];
      this.writes++;
    }
  }

  async check(): Promise<Breach[]> {
    const rows = (await this.rig.callers.all(LIST)).map(({ data }) => data);
    return this.forms.flatMap(({ email, keptThrough, expiredAtBirth, mayHold }): Breach[] => {
      const found = rows.filter((row) => row.email === email);
      const state = found[0]?.session.page ?? DELETED;
      const detail = `${email}, kept through ${keptThrough}, is ${state} and not ${mayHold.join(' or ')}`;
      if (found.length > 1) return [{ guarantee: 'write doubled', detail: email }];
      if (expiredAtBirth) return state === DELETED ? [] : [{ guarantee: 'expired record kept', detail: email }];
      if (mayHold.includes(state)) return [];
      if (state !== DELETED) return [{ guarantee: 'write lost', detail }];
      return keptThrough < now().toISODate() ? [] : [{ guarantee: 'unexpired record deleted', detail }];
    });
  }

  counts() {
    return { 'record writes': this.writes, 'expired records': this.forms.filter((form) => form.expiredAtBirth).length };
  }
}
