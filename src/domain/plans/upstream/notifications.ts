import { announce, nudge } from '../../../db/change-feed.js';
import type { Transaction } from '../../../db/sql.js';
import type { PlanStatus } from '../../../entities/plans/plans.js';
import { distinct } from '../../../support/collections.js';
import { Refusal } from '../../../support/errors.js';
import { XmlError } from '../../../support/xml.js';
import { endCases, withIds } from '../cases/endings.js';
import { JOBS, TOPICS, type Context } from '../context.js';
import { problem } from '../input.js';
import { NOTIFICATION_ECHO } from '../routes.js';
import { readCaseNotification, type CaseNotification } from './notification.js';

const MAX_PER_CALL = 1000;

interface KnownCase {
  id: string;
  planId: string;
  isOpen: boolean;
}

/** What a batch comes to, once its notifications have been taken in order. */
interface Effects {
  added: CaseNotification[];
  moved: Map<string, string>;
  closed: string[];
  refusals: (string | undefined)[];
}

/** Applies notifications, and gives for each the reason that it was refused, if it was. A repeat changes nothing. */
export function applyNotifications(
  context: Context,
  notifications: CaseNotification[],
): Promise<(string | undefined)[]> {
  return context.db.transaction(async (tx) => {
    const plans = await tx.rows<{ id: string; status: PlanStatus }>(
      'select id, status from docket.action_plans where id = any($1) for key share',
      [distinct(notifications.map(({ actionPlanId }) => actionPlanId))],
    );
    const cases = await tx.rows<KnownCase>(
      `select id, plan_id as "planId", status = 'OPEN' as "isOpen" from docket.cases
       where id = any($1) and exercise_id is not null order by id for no key update`,
      [notifications.map(({ caseId }) => caseId)],
    );
    const { added, moved, closed, refusals } = effectsOf(notifications, plans, cases);
    await admit(tx, added, moved);
    if (closed.length > 0) await endCases(context, tx, withIds(closed), 'CLOSED_UPSTREAM');
    await announce(tx, TOPICS.plan, distinct([...plans.map(({ id }) => id), ...cases.map(({ planId }) => planId)]));

    if (context.settings.plans.consumesCaseNotifications) {
      const echoes = notifications.map((item) => ({ contentType: 'application/json', body: JSON.stringify(item) }));
      await context.broker.add(tx, NOTIFICATION_ECHO, echoes);
    }
    return refusals;
  });
}

/** The same XML as on the queue, for a service with no broker. Good ones are kept even when others are refused. */
export async function submitNotifications(
  context: Context,
  documents: string[],
): Promise<{ accepted: number; userErrors: Refusal['problems'] }> {
  if (!context.services)
    throw Refusal.because('NOT_CONFIGURED', 'These cases need the survey services. Set CASE_SERVICE_URL');
  if (documents.length > MAX_PER_CALL)
    throw Refusal.because('TOO_LARGE', `Send at most ${MAX_PER_CALL} at a time`, ['xml']);
  const reasons: (string | undefined)[] = documents.map(() => undefined);
  const readable = documents.flatMap((xml, index) => {
    try {
      return { index, notification: readCaseNotification(xml) };
    } catch (error) {
      if (!(error instanceof XmlError)) throw error;
      reasons[index] = error.message;
      return [];
    }
  });
  const refusals = await applyNotifications(
    context,
    readable.map(({ notification }) => notification),
  );
  readable.forEach(({ index }, position) => (reasons[index] = refusals[position]));
  const userErrors = reasons.flatMap((reason, index) =>
    reason ? problem('INVALID', reason, 'xml', String(index)) : [],
  );
  return { accepted: documents.length - userErrors.length, userErrors };
}

function effectsOf(
  notifications: CaseNotification[],
  plans: { id: string; status: PlanStatus }[],
  stored: KnownCase[],
): Effects {
  const statuses = new Map(plans.map(({ id, status }) => [id, status]));
  const cases = new Map(stored.map((known) => [known.id, { ...known }]));
  const effects: Effects = { added: [], moved: new Map(), closed: [], refusals: [] };

  function take(notification: CaseNotification): string | undefined {
    const { caseId: id, actionPlanId: planId, notificationType: type } = notification;
    const known = cases.get(id);
    if (type === 'DISABLED' || type === 'DEACTIVATED') {
      if (known?.isOpen) effects.closed.push(Object.assign(known, { isOpen: false }).id);
      return undefined;
    }
    const isMove = type === 'ACTIONPLAN_CHANGED';
    if (isMove && !known) return `Docket has no case ${id}`;
    if (known && (!isMove || !known.isOpen || known.planId === planId)) return undefined;

    const status = statuses.get(planId);
    if (!status) return `Docket has no plan ${planId}`;
    if (status === 'CLOSING' || status === 'CLOSED') return `The plan ${planId} is closed`;
    if (isMove) effects.moved.set(id, planId);
    else effects.added.push(notification);
    cases.set(id, { id, planId, isOpen: true });
    return undefined;
  }

  effects.refusals = notifications.map(take);
  return effects;
}

async function admit(tx: Transaction, added: CaseNotification[], moved: Map<string, string>): Promise<void> {
  const ids = distinct([...added.map(({ caseId }) => caseId), ...moved.keys()]);
  if (ids.length === 0) return;
  const exerciseIds = distinct(added.map(({ exerciseId }) => exerciseId));
  // The row stays locked, so a change to the exercise's dates either comes first or sees these cases.
  await tx.run(
    `insert into docket.exercises as e (id) select unnest($1::uuid[]) order by 1
     on conflict (id) do update set due_at = coalesce(e.due_at, now())`,
    [exerciseIds],
  );
  await tx.run(
    `insert into docket.cases (id, plan_id, exercise_id, party_id, sample_unit_id, sample_unit_type)
     select * from json_to_recordset($1)
       n("caseId" uuid, "actionPlanId" uuid, "exerciseId" uuid, "partyId" uuid, "sampleUnitId" uuid, "sampleUnitType" text)
     on conflict do nothing`,
    [JSON.stringify(added)],
  );
  await tx.run(
    `update docket.cases c set plan_id = m.plan_id, arrived_at = now()
     from unnest($1::uuid[], $2::uuid[]) m(id, plan_id) where c.id = m.id`,
    [[...moved.keys()], [...moved.values()]],
  );
  await tx.run(
    `insert into docket.case_arrivals
     select c.id, greatest(now(), e.starts_at) from docket.cases c join docket.exercises e on e.id = c.exercise_id
     where c.id = any($1) and e.starts_at is not null`,
    [ids],
  );
  await announce(tx, TOPICS.case, ids);
  await nudge(tx, JOBS.sync, JOBS.execution);
}
