import { announce } from '../../db/change-feed.js';
import { loadMany } from '../../db/loaders.js';
import type { Sql } from '../../db/sql.js';
import { TemplateMappingEntity, type TemplateMappingRow } from '../../entities/printing.js';
import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import type { Core } from '../area.js';
import { fileNamePartProblem } from './file-names.js';
import { TOPICS } from './names.js';
import { UNMAPPED } from './press.js';
import { nameProblems, type Templates } from './templates.js';

export interface MappingChoice {
  template: string;
  fileNamePrefix: string;
}

/** Lets go of letters that were held only because their action type had no mapping, if it now has one. */
export async function releaseNewlyMapped(sql: Sql): Promise<void> {
  const released = await sql.run(
    `update docket.print_states set status = 'WAITING', hold_reason = null, changed_at = now()
     where status = 'HELD' and hold_reason = any(array(select $1 || action_type from docket.print_mappings))`,
    [UNMAPPED],
  );
  if (released > 0) await announce(sql, TOPICS.letters, null);
}

/** Which template and file name prefix each action type prints with. */
export class Mappings {
  readonly ofTemplate: (name: string) => Promise<TemplateMappingRow[]>;

  constructor(
    private readonly core: Core,
    private readonly templates: Templates,
  ) {
    this.ofTemplate = loadMany({ read: () => this.list(), keyOf: (mapping) => mapping.templateName });
  }

  list(): Promise<TemplateMappingRow[]> {
    return this.core.db.entities.findAll(TemplateMappingEntity, { orderBy: { actionType: 'asc' } });
  }

  find(actionType: string): Promise<TemplateMappingRow | null> {
    return this.core.db.entities.findOne(TemplateMappingEntity, { actionType });
  }

  async set(actionType: string, { template, fileNamePrefix }: MappingChoice): Promise<TemplateMappingRow> {
    const prefix = fileNamePrefix.trim();
    const problems = [...nameProblems('actionType', actionType), ...prefixProblems(prefix)];
    if (!(await this.templates.find(template))) {
      problems.push({
        code: ProblemCode.NOT_FOUND,
        field: ['input', 'template'],
        message: 'There is no such template',
      });
    }
    Refusal.throwIfAny(problems);

    return this.core.db.transaction(async (tx) => {
      await tx.run('lock docket.print_mappings in share row exclusive mode');
      const rival = await tx.row<{ action_type: string; template_name: string }>(
        `select action_type, template_name from docket.print_mappings
         where action_type <> $1 and template_name <> $2 and lower(file_name_prefix) = lower($3)`,
        [actionType, template, prefix],
      );
      if (rival) {
        const message = `${rival.action_type} uses this prefix with ${rival.template_name}, and a file can have only one layout`;
        throw Refusal.because('TAKEN', message, ['input', 'fileNamePrefix']);
      }
      const { updated_at: updatedAt } = await tx.one<{ updated_at: Date }>(
        `insert into docket.print_mappings values ($1, $2, $3) on conflict (action_type)
         do update set template_name = $2, file_name_prefix = $3, updated_at = now() returning updated_at`,
        [actionType, template, prefix],
      );
      await releaseNewlyMapped(tx);
      await announce(tx, TOPICS.templates, null);
      return { actionType, templateName: template, fileNamePrefix: prefix, updatedAt };
    });
  }

  async remove(actionType: string): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const removed = await tx.run('delete from docket.print_mappings where action_type = $1', [actionType]);
      if (removed === 0) throw Refusal.because('NOT_FOUND', 'This action type has no mapping', ['actionType']);
      await announce(tx, TOPICS.templates, null);
    });
  }
}

function prefixProblems(prefix: string): Problem[] {
  const problem = prefix === '' ? 'is required' : fileNamePartProblem(prefix);
  if (!problem) return [];
  return [{ code: ProblemCode.INVALID, field: ['input', 'fileNamePrefix'], message: `fileNamePrefix ${problem}` }];
}
