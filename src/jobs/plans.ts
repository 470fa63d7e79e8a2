import type { Docket } from '../domain/docket.js';
import { applyFeedback } from '../domain/plans/actions/feedback.js';
import { purgeEndedCases } from '../domain/plans/cases/privacy.js';
import { JOBS } from '../domain/plans/context.js';
import { distributeOwn } from '../domain/plans/distribution/own.js';
import { answerForOwnHandlers } from '../domain/plans/handlers/answering.js';
import { CASE_NOTIFICATIONS, FEEDBACK, NOTIFICATION_ECHO } from '../domain/plans/routes.js';
import { executePlans } from '../domain/plans/rules/execution.js';
import { readCaseNotification, type CaseNotification } from '../domain/plans/upstream/notification.js';
import { applyNotifications } from '../domain/plans/upstream/notifications.js';
import { readFeedback, type Feedback } from '../domain/printing/feedback.js';
import type { Consumer, Job, Rejection } from './job.js';

export function plansJobs({ plans, settings }: Docket): Job[] {
  const jobs: Job[] = [
    {
      name: JOBS.execution,
      description: 'Fires rules that are due, and closes the cases of closed plans',
      schedule: 1,
      irreversible: true,
      run: (signal) => executePlans(plans.context, signal),
    },
    {
      name: JOBS.distribution,
      description: 'Hands actions to printing, messages and the broker',
      schedule: 1,
      irreversible: true,
      run: (signal) => distributeOwn(plans.context, signal),
    },
    {
      name: 'plans-upkeep',
      description: 'Completes actions whose letters and e-mails have gone, and compacts the counts',
      schedule: 15,
      run: (signal) => answerForOwnHandlers(plans.context, signal).then(() => plans.tallies.fold()),
    },
    {
      name: 'plans-management-report',
      description: 'Makes the management report',
      schedule: settings.plans.reportSchedule,
      run: () => plans.managementReports.make(),
    },
    {
      name: 'plans-purge',
      description: 'Deletes the personal data of cases that ended long ago',
      schedule: '25 * * * *',
      irreversible: true,
      run: (signal) => purgeEndedCases(plans.context, signal),
    },
  ];
  const upstreamJobs: Job[] = [
    {
      name: JOBS.upstream,
      description: "Looks up the case service's cases, and hands their actions over",
      schedule: 1,
      irreversible: true,
      run: (signal) => plans.upstreamDistribution.run(signal),
    },
    {
      name: JOBS.sync,
      description: "Follows exercises' dates, and posts events to the case service",
      schedule: 5,
      irreversible: true,
      run: (signal) => plans.upstreamSync.run(signal),
    },
  ];
  return settings.plans.surveyServices ? [...jobs, ...upstreamJobs] : jobs;
}

const deadLetters = (reasons: (string | undefined)[]): Rejection[] =>
  reasons.flatMap((reason, index) => (reason ? { index, verdict: 'deadLetter', reason } : []));

export function plansConsumers({ plans: { context }, settings, db }: Docket): Consumer[] {
  const notifications: Consumer<CaseNotification> = {
    ...CASE_NOTIFICATIONS,
    alsoDeclare: [NOTIFICATION_ECHO],
    parse: readCaseNotification,
    handle: (items) => applyNotifications(context, items).then(deadLetters),
  };
  const feedback: Consumer<Feedback> = {
    ...FEEDBACK,
    parse: readFeedback,
    handle: (items) =>
      db.transaction((tx) => applyFeedback(context, tx, items, { tellCaseService: true })).then(deadLetters),
  };
  const { consumesCaseNotifications, consumesFeedback } = settings.plans;
  return [...(consumesCaseNotifications ? [notifications] : []), ...(consumesFeedback ? [feedback] : [])];
}
