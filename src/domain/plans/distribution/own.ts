import type { Transaction } from '../../../db/sql.js';
import { drain } from '../../../support/lanes.js';
import type { Context } from '../context.js';
import { ownRequest, type OwnFacts } from './decorators.js';
import { DUE_COLUMNS, HandOver, type DueAction } from './hand-over.js';
import { ANY_PRIORITY } from './queue.js';

const BATCH_SIZE = 1000;
/** With two batches under way, Postgres works on one while Node works on the other. */
const LANES = 2;

/**
 * Distributes what needs no look-up: the actions of self-contained cases, and every cancel. With no call to wait for,
 * a batch needs no lease: it is claimed, handed over and marked in one transaction.
 */
export function distributeOwn(context: Context, signal: AbortSignal): Promise<void> {
  return drain({ lanes: LANES, signal }, (onMore) =>
    context.db.transaction(async (tx) => {
      const rows = await lockDue(tx);
      if (rows.length === BATCH_SIZE) onMore();
      const handOver = new HandOver(context, tx);
      const cleared = await handOver.clear(rows);
      await handOver.send(
        cleared.map((action) => ({ action, requests: [ownRequest(action, action.row, action.plan)] })),
      );
      return rows.length === BATCH_SIZE;
    }),
  );
}

async function lockDue(tx: Transaction): Promise<(DueAction & OwnFacts)[]> {
  // Just after a rule fires, the statistics still say that there is little, and each batch would sort or scan it all.
  await tx.run('set local enable_sort = off; set local enable_seqscan = off');
  return tx.rows(
    `select ${DUE_COLUMNS}, c.reference, c.details, c.attributes
     from docket.actions a join docket.cases c on c.id = a.case_id
     where a.due_at <= now() and a.${ANY_PRIORITY} and (not a.upstream or a.state = 'CANCEL_SUBMITTED')
     order by a.priority, a.due_at limit ${BATCH_SIZE}
     for share of c skip locked for no key update of a skip locked`,
  );
}
