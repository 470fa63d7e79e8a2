import { randomUUID } from 'node:crypto';
import type { Sql } from '../../db/sql.js';
import { MessageKind, type MessagePauseRow } from '../../entities/messages.js';
import type { NotifyCalls } from '../../gateways/notify/on-demand.js';
import type { Backlog, Concern, OutsideService } from '../area.js';
import { countConcerns, type ConcernQueries } from '../concerns.js';
import type { Tallies } from './tallies.js';

const BACKLOG_NAMES = { CONFIRMATION: 'Confirmations', BULK: 'Bulk e-mails' };

/** A mailing can be larger than the daily limit, so bulk mail is given days. */
const OVERDUE = `status = 'PENDING' and (kind = 'CONFIRMATION' and created_at < now() - interval '15 minutes'
                                      or kind = 'BULK' and created_at < now() - interval '3 days')`;
const UNREVIEWED = 'cancel_reason is null and purged_at is null';

const messagesWhere = (condition: string): string =>
  `select count(*), min(created_at) from docket.messages where ${condition}`;

const CONCERNS: ConcernQueries = {
  FAILED_MESSAGES: [messagesWhere(`status = 'FAILED' and ${UNREVIEWED}`), 'e-mail has failed', 'e-mails have failed'],
  HELD_MESSAGES: [messagesWhere(`status = 'HELD' and ${UNREVIEWED}`), 'e-mail is held', 'e-mails are held'],
  OVERDUE_MESSAGES: [messagesWhere(OVERDUE), 'e-mail is overdue', 'e-mails are overdue'],
};

export async function concerns(sql: Sql, pauses: MessagePauseRow[]): Promise<Concern[]> {
  const paused = pauses.map(({ templateId, reason, since }) => {
    const scope = templateId ? `E-mail with template ${templateId}` : 'All e-mail';
    return { kind: 'PAUSED_MESSAGES', summary: `${scope} is paused: ${reason}`, count: 1, since };
  });
  return [...paused, ...(await countConcerns(sql, CONCERNS))];
}

export function backlogs(sql: Sql, tallies: Tallies): Promise<Backlog[]> {
  const backlogOf = async (kind: MessageKind): Promise<Backlog> => ({
    name: BACKLOG_NAMES[kind],
    count: await tallies.total({ kind, status: 'PENDING' }),
    ...(await sql.one<{ oldestAt: Date | null }>(
      `select min(created_at) as "oldestAt" from docket.messages where status = 'PENDING' and kind = $1`,
      [kind],
    )),
  });
  return Promise.all(Object.values(MessageKind).map(backlogOf));
}

export function outsideServices(notify?: NotifyCalls): OutsideService[] {
  const advice = 'Set GOVNOTIFY_API_KEY to a live key, and keep this machine’s clock right.';
  return [{ name: 'GOV.UK Notify', check: notify && (() => lookUpNothing(notify)), advice }];
}

async function lookUpNothing(notify: NotifyCalls): Promise<void> {
  const { failure } = await notify.find(randomUUID());
  if (failure) throw new Error(failure.text);
}
