import { startCompaniesHouseStandIn } from '../../src/local/stand-ins/companies-house/index.js';
import type { NotifyStandInOptions } from '../../src/local/stand-ins/notify/index.js';
import { openPostRoom } from '../../test/messages/post-room.js';
import { createDatabaseOn, startOwnPostgres } from '../../test/support/servers.js';

export type PostRoom = Awaited<ReturnType<typeof openPostRoom>>;

const BATCH = 5000;

/** Runs one measurement on a new Docket, whose Postgres has fsync on. */
export async function withPostRoom(
  env: Record<string, string>,
  behaviour: NotifyStandInOptions,
  measure: (room: PostRoom) => Promise<void>,
): Promise<void> {
  const [postgres, companiesHouse] = await Promise.all([startOwnPostgres(), startCompaniesHouseStandIn()]);
  const DATABASE_URL = await createDatabaseOn(postgres.url);
  const room = await openPostRoom({ DATABASE_URL, ...companiesHouse.env, ...env }, behaviour);
  try {
    await measure(room);
  } finally {
    await Promise.all([room.close(), companiesHouse.close()]);
    await postgres.close();
  }
}

/** Stores a backlog behind a pause, and then lets it go. */
export async function releaseReminders(room: PostRoom, count: number): Promise<void> {
  const reminder = { kind: 'BULK', personalisation: { name: 'Example Widgets Ltd', code: 'abcd efgh jklm' } };
  await room.docket.mutate('mutation { messageSendingPause { userErrors { message } } }');
  for (let left = count; left > 0; left -= BATCH) await room.enqueueMany(Math.min(left, BATCH), reminder);
  await room.docket.mutate('mutation { messageSendingResume { userErrors { message } } }');
}
