import { loadOne } from '../../../db/loaders.js';
import type { Sql, Transaction } from '../../../db/sql.js';
import type { Action } from '../../../entities/plans/actions.js';
import type { ActionRequest } from '../../printing/instruction.js';
import { findLetters, storeLetters, withdrawLetters, type LetterProgress } from '../../printing/letter-store.js';
import { because, words, type Entry } from '../cases/timeline-entry.js';
import type { OwnHandler } from './handler.js';

export class PrinterHandler implements OwnHandler {
  readonly endings = {
    REQUEST_COMPLETED: `exists(select from docket.print_letters l join docket.export_files f on f.id = l.file_id
                               where l.action_id = a.id and f.status = 'SUCCEEDED')`,
  };
  private readonly letterOf: (actionId: string) => Promise<LetterProgress | null>;

  constructor(db: Sql) {
    this.letterOf = loadOne({ read: (ids) => findLetters(db, ids), keyOf: (letter) => letter.actionId });
  }

  send(tx: Transaction, requests: ActionRequest[]): Promise<unknown> {
    return storeLetters(
      tx,
      requests.map(({ actionId, letter }) => ({ actionId, letter })),
    );
  }

  withdraw(tx: Transaction, actionIds: string[]): Promise<string[]> {
    return withdrawLetters(tx, actionIds);
  }

  async timelineOf({ id, actionType }: Action): Promise<Entry[]> {
    const letter = await this.letterOf(id);
    return letter ? letterEntries(actionType, letter) : [];
  }
}

function letterEntries(type: string, { status, holdReason, receivedAt, changedAt, file }: LetterProgress): Entry[] {
  const entries: Entry[] = [[receivedAt, 'LETTER', `${type} letter waiting to be printed`]];
  if (status === 'HELD') entries.push([changedAt, 'LETTER', `${type} letter held${because(holdReason)}`]);
  if (status === 'CANCELLED') entries.push([changedAt, 'LETTER', `${type} letter withdrawn`]);
  if (!file) return entries;
  const doubt = file.status === 'FAILED' || file.status === 'UNCERTAIN' ? `, which is ${words(file.status)}` : '';
  return [
    ...entries,
    [file.createdAt, 'FILE', `${type} letter put in ${file.name}${doubt}`, file.id],
    [file.sentAt, 'FILE', `${file.name} delivered to the printer`, file.id],
  ];
}
