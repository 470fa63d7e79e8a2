import type { Id } from '../../db/change-feed.js';
import { loadOne } from '../../db/loaders.js';
import type { Transaction } from '../../db/sql.js';
import { postJson } from '../../gateways/webhook.js';
import type { Core } from '../area.js';
import type { Message } from '../messages/message.js';
import type { MessageOutbox } from '../messages/outbox.js';
import { longDate } from './days.js';
import { referenceOf, urlOf, type Report } from './report.js';

type Confirmed = Pick<Report, 'id' | 'companyNumber' | 'companyName' | 'startDate' | 'endDate'>;

/** Tells the filer, and the team's chat, that a report has been filed. */
export class Notices {
  readonly confirmationOf: (reportId: Id) => Promise<Message | null>;

  constructor(
    private readonly core: Core,
    private readonly outbox: MessageOutbox,
  ) {
    this.confirmationOf = loadOne({
      read: (ids) => outbox.ofSources(core.db, 'REPORT', ids),
      keyOf: (message) => message.sourceId,
    });
  }

  async confirm(tx: Transaction, report: Confirmed, recipient: string, owner: string): Promise<void> {
    const { confirmationTemplateId, siteUrl } = this.core.settings.reports;
    await this.outbox.enqueue(tx, [
      {
        kind: 'CONFIRMATION',
        source: { type: 'REPORT', id: String(report.id) },
        templateId: confirmationTemplateId ?? null,
        holdReason: confirmationTemplateId ? null : 'GOVNOTIFY_TEMPLATE_ID was not set when the report was filed',
        recipient,
        owner,
        personalisation: {
          companyName: report.companyName,
          companieshouseidentifier: report.companyNumber,
          startdate: longDate(report.startDate),
          enddate: longDate(report.endDate),
          reportid: referenceOf(report.id),
          reporturl: urlOf({ id: report.id, importedUrl: null }, siteUrl),
        },
        untrustedKeys: ['companyName'],
      },
    ]);
  }

  async withdrawConfirmation(tx: Transaction, reportId: number): Promise<void> {
    await this.outbox.withdraw(tx, 'REPORT', [String(reportId)], 'The report was archived');
  }

  /** Best effort: nothing waits for it, and it is not tried again. */
  callWebhook(report: Report): void {
    const { webhookUrl, siteUrl } = this.core.settings.reports;
    if (!webhookUrl) return;
    // Slack and its like read <…> as links and mentions.
    const name = report.companyName.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    postJson(webhookUrl, { username: 'Docket', text: `${name} has filed a report: ${urlOf(report, siteUrl)}` }).catch(
      (err: unknown) => this.core.log.warn({ err, reportId: report.id }, 'The filing webhook failed'),
    );
  }
}
