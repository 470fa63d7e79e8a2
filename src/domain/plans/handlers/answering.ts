import { inBatches } from '../../../db/in-batches.js';
import { moveActions } from '../actions/moves.js';
import type { Context } from '../context.js';
import { ENDINGS } from './handler.js';

/** Where Docket is the handler, it answers for itself: an action that awaits a response ends as its sending does. */
export async function answerForOwnHandlers({ db, ownHandlers }: Context, signal: AbortSignal): Promise<void> {
  for (const ending of ENDINGS) {
    const ended = Object.values(ownHandlers)
      .flatMap(({ endings }) => endings[ending] ?? [])
      .join(' or ');
    const step = (limit: number): Promise<number> =>
      db.transaction(async (tx) => {
        const rows = await tx.rows<{ id: string }>(
          `select id from docket.actions a where a.state = 'PENDING' and a.route = 'DIRECT' and (${ended})
           limit $1 for no key update skip locked`,
          [limit],
        );
        const ids = rows.map(({ id }) => id);
        return (await moveActions(tx, ids, ending)).length;
      });
    await inBatches(step, signal);
  }
}
