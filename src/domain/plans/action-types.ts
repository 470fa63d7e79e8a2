import { z } from 'zod';
import { loadOne } from '../../db/loaders.js';
import { ActionTypeEntity, HANDLERS, type ActionType, type Placeholder } from '../../entities/plans/actions.js';
import { headerKey } from '../../support/csv/index.js';
import { Refusal } from '../../support/errors.js';
import { retryActions } from './actions/moves.js';
import type { Context } from './context.js';
import { lacksTemplate } from './handlers/notify.js';
import { parseInput, requiredText, text } from './input.js';
import { insertRow, updateRow } from './rows.js';

const TABLE = 'docket.action_types';

const typeName = z.string().regex(/^[\w-]{1,100}$/, 'Use 1 to 100 letters, digits, hyphens and underscores');

/** Notify matches placeholders in any case or spacing, so names that differ only in that way are the same. */
export const placeholders: z.ZodType<Placeholder[]> = z
  .array(z.object({ name: requiredText(100), field: requiredText(100), fallback: text(1000).nullish() }))
  .max(50, 'Give at most 50 placeholders')
  .refine((all) => new Set(all.map(({ name }) => headerKey(name))).size === all.length, 'Name each placeholder once');

const typeChanges = z
  .object({
    description: requiredText(250),
    handler: z.enum(HANDLERS, 'Choose a handler'),
    canCancel: z.boolean('Choose true or false'),
    responseRequired: z.boolean('Choose true or false'),
    renewsAccessCode: z.boolean('Choose true or false'),
    notifyTemplateId: z.string().trim().pipe(z.guid("Enter the template's id from Notify, a UUID")).nullable(),
    placeholders,
  })
  .partial();
const newType = typeChanges.required({ handler: true });

export class ActionTypes {
  readonly find: (name: string) => Promise<ActionType | null>;

  constructor(private readonly context: Context) {
    this.find = loadOne({
      read: (names) => context.db.entities.find(ActionTypeEntity, { name: names }),
      keyOf: (type) => type.name,
    });
  }

  all(): Promise<ActionType[]> {
    return this.context.db.entities.findAll(ActionTypeEntity, { orderBy: { name: 'asc' } });
  }

  /** Creates the type, or changes the fields given. Actions held for want of a template are tried again. */
  async save(name: string, input: object): Promise<ActionType | null> {
    parseInput(typeName, name, [], 'name');
    const existing = await this.find(name);
    const changes = parseInput(existing ? typeChanges : newType, input);
    await this.context.db.transaction(async (tx) => {
      if (!existing) await insertRow(tx, TABLE, { name, ...changes, description: changes.description ?? name });
      await updateRow(tx, TABLE, { name }, changes);
      if (existing && changes.handler && changes.handler !== existing.handler) {
        const inFlight = await tx.row(
          `select from docket.actions where action_type = $1 and route = 'AMQP'
             and state in ('PENDING', 'ACTIVE', 'CANCEL_SUBMITTED', 'CANCEL_PENDING', 'CANCELLING') limit 1`,
          [name],
        );
        const message = 'The present handler still has actions of this type, and their cancels must reach it';
        if (inFlight) throw Refusal.because('IN_USE', message, ['input', 'handler']);
      }
      await retryActions(tx, { problem: 'HELD', message: lacksTemplate(name) });
    });
    return this.find(name);
  }
}
