import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { Sql } from '../../src/db/sql.js';
import { Contents } from '../../src/domain/messages/contents.js';
import { MessageOutbox } from '../../src/domain/messages/outbox.js';
import { startNotifyStandIn } from '../../src/local/stand-ins/notify/index.js';
import { startDocket } from '../support/docket.js';
import { eventually } from '../support/eventually.js';

export const TEMPLATE = '7e3a1c52-0000-4000-8000-00000000000a';

const FIELDS = `id kind status reason nextAttemptAt doubtSince cancelReason notifyId sentAt finishedAt purgedAt
  attempts { at error }`;
export const WATCH = `subscription ($id: ID) { messageChanged(id: $id) { resync message { ${FIELDS} } } }`;

export const errorsOf = ({ attempts }) => attempts.map(({ error }) => error);

/** Docket and a Notify stand-in, with the outbox that the other areas write to. */
export async function openPostRoom(env = {}, behaviour = {}, args = []) {
  const notify = await startNotifyStandIn({ deliveryMs: null, ...behaviour });
  const docket = await startDocket({ ...notify.env, ...env }, args).catch(async (error) => {
    await notify.close();
    throw error;
  });
  notify.sendReceiptsTo(docket.url);
  const pool = new pg.Pool({ connectionString: docket.env.DATABASE_URL });
  const outbox = new MessageOutbox();

  async function transaction(work, ending = 'commit') {
    const client = await pool.connect();
    try {
      await client.query('begin');
      const result = await work(new Sql(client));
      await client.query(ending);
      return result;
    } finally {
      client.release();
    }
  }

  const draft = (changes = {}) => ({
    kind: 'CONFIRMATION',
    source: { type: 'ACTION', id: randomUUID() },
    templateId: TEMPLATE,
    recipient: `${randomUUID()}@example.com`,
    personalisation: { name: 'Ada' },
    ...changes,
  });

  const enqueueMany = (count, changes = {}) =>
    transaction((tx) =>
      outbox.enqueue(
        tx,
        Array.from({ length: count }, () => draft(changes)),
      ),
    );

  const read = async (id) =>
    (await docket.query(`query ($id: ID!) { message(id: $id) { ${FIELDS} } }`, { id })).message;

  /** Waits until the message has a status, or passes a check. */
  async function until(id, wanted) {
    const watch = await docket.subscribe(WATCH, { id });
    const matches = typeof wanted === 'string' ? ({ status }) => status === wanted : wanted;
    const { message } = await watch.until((change) => matches(change.message));
    await watch.close();
    return message;
  }

  const enqueue = async (changes = {}) => (await enqueueMany(1, changes))[0];
  // A change's attempts are read after its other fields, which may therefore be older.
  const attempted = (id, count = 1) => until(id, ({ attempts }) => attempts.length >= count).then(() => read(id));
  const wake = () => docket.runJob('messages-send');

  return {
    notify,
    docket,
    outbox,
    contents: new Contents({ db: Object.assign(new Sql(pool), { transaction }) }),
    transaction,
    draft,
    enqueueMany,
    read,
    until,
    wake,
    enqueue,
    attempted,
    /** Sends one message into a fault, and gives its state afterwards. */
    async meet(fault, changes = {}) {
      notify.inject(fault);
      return attempted(await enqueue(changes));
    },
    copiesOf: (id) => notify.emails.filter(({ reference }) => reference === id),
    secondsUntil: (time) => (new Date(time).getTime() - Date.now()) / 1000,
    /** Brings forward the end of a message's wait or lease. */
    async hurry(id) {
      await docket.sql('update docket.messages set due_at = now() where id = $1 and due_at is not null', [id]);
      await wake();
    },
    /** Ends every wait, and the leases named: any other lease is in real use. */
    async skipWaits(leases = []) {
      await docket.sql(
        `update docket.messages set due_at = now() where id in (
           select id from docket.messages where due_at > now() and (lease is null or lease = any($1))
           for no key update skip locked)`,
        [leases],
      );
      await wake();
    },
    /** Leaves nothing that could meet the next test's faults, or use its allowance. */
    async reset() {
      notify.faults.clear();
      await eventually(async () => {
        await docket.sql(`delete from docket.messages where status = 'PENDING' and lease is null`);
        assert.equal((await docket.sql(`select from docket.messages where status = 'PENDING'`)).length, 0);
      });
      await docket.sql(
        'delete from docket.message_pauses; delete from docket.token_buckets; delete from docket.message_days',
      );
    },
    async close() {
      await docket.stop();
      await Promise.all([notify.close(), pool.end()]);
    },
  };
}

/** Holds back a reply of the stand-in: `reached` says that the request has arrived, and `open` lets the reply go. */
export function gate() {
  let arrive;
  let open;
  const reached = new Promise((resolve) => (arrive = resolve));
  const opened = new Promise((resolve) => (open = resolve));
  return { reached, open, before: () => (arrive(), opened) };
}
