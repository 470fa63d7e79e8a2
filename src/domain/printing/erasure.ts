import type { Core, Holding } from '../area.js';
import type { LetterControls } from './letter-controls.js';

/** Removes one person's data from printing, at their request. */
export class Erasure {
  constructor(
    private readonly core: Core,
    private readonly controls: LetterControls,
  ) {}

  async holdings(email: string): Promise<Holding[]> {
    const { letters, files } = await this.core.db.one<{ letters: number; files: number }>(
      `select count(data) as letters, count(distinct file_id) as files
       from docket.print_requests join docket.print_states on request_id = id where email_address = $1`,
      [email],
    );
    const { retentionDays } = this.core.settings.printing;
    const keptBecause = `A print file holds other people's letters too, and is purged ${retentionDays} days after delivery`;
    return [
      { kind: 'Letters', count: letters, keptBecause: null },
      { kind: 'Print files', count: files, keptBecause },
    ];
  }

  /** Cancels the person's unexported letters, and empties them all. */
  async erase(email: string): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const rows = await tx.rows<{ action_id: string }>(
        'select action_id from docket.print_requests where email_address = $1',
        [email],
      );
      const actionIds = rows.map((row) => row.action_id);
      await this.controls.withdraw(tx, actionIds);
      await tx.run('update docket.print_requests set data = null, email_address = null where action_id = any($1)', [
        actionIds,
      ]);
    });
  }
}
