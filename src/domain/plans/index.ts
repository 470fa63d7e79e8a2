import type { Page, PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import type { Placeholder } from '../../entities/plans/actions.js';
import type { Case } from '../../entities/plans/cases.js';
import type { CaseFilter } from '../../entities/plans/rules.js';
import { SurveyServices } from '../../gateways/survey-services/survey-services.js';
import type { Actor } from '../access/actor.js';
import type { Area, Backlog, Concern, Core, Holding, OutsideService, SearchHit, Throughput } from '../area.js';
import type { BrokerOutbox } from '../broker/outbox.js';
import type { Messages } from '../messages/index.js';
import type { Printing } from '../printing/index.js';
import type { Records } from '../records/index.js';
import type { Reports } from '../reports/index.js';
import { ActionPlans } from './action-plans.js';
import { ActionTypes, placeholders } from './action-types.js';
import { Actions } from './actions/actions.js';
import { moveActions } from './actions/moves.js';
import { endByFiling, endByRecords } from './cases/answers.js';
import { Cases } from './cases/cases.js';
import { casesHolding, eraseFromCases } from './cases/privacy.js';
import { Timelines } from './cases/timeline.js';
import type { Context } from './context.js';
import { previewEmails } from './distribution/email-preview.js';
import type { Email } from './distribution/personalisation.js';
import { UpstreamDistribution } from './distribution/upstream.js';
import { NotifyHandler } from './handlers/notify.js';
import { PrinterHandler } from './handlers/printer.js';
import { found, parseInput } from './input.js';
import { ManagementReports } from './management-reports.js';
import * as overview from './overview.js';
import { holdAfterRestore } from './restore.js';
import { previewRecipients } from './rules/recipients.js';
import { filterList } from './rules/rule-input.js';
import { Rules } from './rules/rules.js';
import { Tallies } from './tallies.js';
import { UpstreamSync } from './upstream/sync.js';

interface Neighbours {
  outbox: BrokerOutbox;
  printing: Printing;
  messages: Messages;
  reports: Reports;
  records: Records;
}

/** Chases each case by letter and e-mail, as its plan's rules say, and stops when it answers. */
export class Plans implements Area {
  readonly context: Context;
  readonly notify: NotifyHandler;
  readonly types: ActionTypes;
  readonly plans: ActionPlans;
  readonly rules: Rules;
  readonly cases: Cases;
  readonly actions: Actions;
  readonly tallies: Tallies;
  readonly timelines: Timelines;
  readonly managementReports: ManagementReports;
  readonly upstreamDistribution: UpstreamDistribution;
  readonly upstreamSync: UpstreamSync;

  constructor(core: Core, { outbox, printing, messages, reports, records }: Neighbours) {
    const { surveyServices } = core.settings.plans;
    const services = surveyServices && new SurveyServices(surveyServices);
    this.notify = new NotifyHandler(core.db, messages.outbox);
    const ownHandlers = { PRINTER: new PrinterHandler(core.db), NOTIFY: this.notify };
    const context = (this.context = { ...core, broker: outbox, ownHandlers, records, services });
    this.types = new ActionTypes(context);
    this.plans = new ActionPlans(context);
    this.rules = new Rules(context, this.plans, this.types);
    this.cases = new Cases(context);
    this.tallies = new Tallies(core.db);
    this.actions = new Actions(context, this.types);
    this.managementReports = new ManagementReports(context);
    this.upstreamDistribution = new UpstreamDistribution(context);
    this.upstreamSync = new UpstreamSync(context);
    this.timelines = new Timelines(context, this.actions, this.upstreamDistribution.queue.attemptsOf);

    reports.filing.onFiled((tx, report) => endByFiling(context, tx, report));
    records.onSubmitted((tx, { table, keys }) => endByRecords(context, tx, table, keys));
    printing.onLettersCancelled(async (tx, actionIds) => {
      await moveActions(tx, actionIds, 'REQUEST_WITHDRAWN', 'Its letter was cancelled');
    });
  }

  async recipientsOf(ruleId: string, page: PageRequest): Promise<Page<Case>> {
    const rule = found(await this.rules.find(ruleId), 'rule', 'id');
    return previewRecipients(this.context.db, found(await this.plans.find(rule.planId), 'plan'), rule, page);
  }

  /** For a rule that is still being written. */
  async recipientsMatching(planId: string, filters: CaseFilter[], page: PageRequest): Promise<Page<Case>> {
    const plan = found(await this.plans.find(planId), 'plan', 'actionPlanId');
    return previewRecipients(this.context.db, plan, { filters: parseInput(filterList, filters, [], 'filters') }, page);
  }

  /** With `draft`, previews those placeholders in place of the saved ones. */
  async previewEmails(typeName: string, caseId: string, draft?: Placeholder[] | null): Promise<Email[]> {
    const saved = found(await this.types.find(typeName), 'action type', 'actionType');
    const subject = found(await this.cases.find(caseId), 'case', 'caseId');
    const plan = found(await this.plans.find(subject.planId), 'plan');
    const type = draft ? { ...saved, placeholders: parseInput(placeholders, draft, [], 'placeholders') } : saved;
    return previewEmails(this.context, type, subject, plan);
  }

  afterRestore(tx: Transaction): Promise<void> {
    return holdAfterRestore(tx);
  }

  concerns(): Promise<Concern[]> {
    return overview.concerns(this.context);
  }

  backlogs(): Promise<Backlog[]> {
    return overview.backlogs(this.context);
  }

  throughput(since: Date): Promise<Throughput[]> {
    return overview.throughput(this.context, since);
  }

  outsideServices(): OutsideService[] {
    return overview.outsideServices(this.context);
  }

  async search(text: string, actor: Actor): Promise<SearchHit[]> {
    return actor.permissions.has('PLANS_READ') ? overview.search(this.context, text) : [];
  }

  holdings(email: string): Promise<Holding[]> {
    return casesHolding(this.context, email);
  }

  erase(email: string): Promise<void> {
    return eraseFromCases(this.context, email);
  }
}
