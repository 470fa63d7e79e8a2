import { announce } from '../../db/change-feed.js';
import { Follower } from '../../db/follower.js';
import { loadOne } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import { TemplateVersionEntity, type TemplateVersionRow } from '../../entities/printing.js';
import { ProblemCode, Refusal, type Problem } from '../../support/errors.js';
import type { Actor } from '../access/actor.js';
import type { Core } from '../area.js';
import { TOPICS } from './names.js';
import { MAX_NAME_LENGTH } from './press.js';
import { checkDraft, type DraftProblem, type TemplateDraft, type TemplateSource } from './template-draft.js';

const CURRENT = `select name, version, content, header, separator, saved_at as "savedAt", saved_by as "savedBy"
                 from docket.print_templates join docket.print_template_versions using (name, version)`;

export function nameProblems(field: string, name: string): Problem[] {
  if (name !== '' && name === name.trim() && name.length <= MAX_NAME_LENGTH && !/\p{C}/u.test(name)) return [];
  const message = `${field} must have 1 to ${MAX_NAME_LENGTH} characters, with no space at either end`;
  return [{ code: ProblemCode.INVALID, field: [field], message }];
}

/** Templates are never changed in place: each save adds a version, which the next export uses. */
export class Templates {
  /** The current version. */
  readonly find: (name: string) => Promise<TemplateVersionRow | null>;
  readonly follower: Follower<TemplateVersionRow>;

  constructor(private readonly core: Core) {
    this.find = loadOne<TemplateVersionRow>({
      read: (names) => core.db.rows(`${CURRENT} where name = any($1)`, [names]),
      keyOf: (template) => template.name,
    });
    this.follower = new Follower(core.changes, TOPICS.templates, this.find);
  }

  list(): Promise<TemplateVersionRow[]> {
    return this.core.db.rows(`${CURRENT} order by name`);
  }

  versions(name: string, page: PageRequest): Promise<Page<TemplateVersionRow>> {
    return pageEntities(this.core.db, TemplateVersionEntity, page, { by: 'version', where: { name } });
  }

  async save(
    actor: Actor,
    name: string,
    draft: TemplateDraft,
    expectedVersion?: number | null,
  ): Promise<TemplateVersionRow> {
    const checked = checkDraft(draft);
    const problems = nameProblems('name', name);
    if ('problems' in checked) throw new Refusal([...problems, ...checked.problems.map(inputProblem)]);
    Refusal.throwIfAny(problems);

    return this.core.db.transaction(async (tx) => {
      const { version } = await tx.one<{ version: number }>(
        `insert into docket.print_templates as template values ($1, 1)
         on conflict (name) do update set version = template.version + 1 returning version`,
        [name],
      );
      if ((expectedVersion ?? version - 1) !== version - 1) {
        const message = `This template is now at version ${version - 1}. Read it again before saving`;
        throw Refusal.because('STALE_VERSION', message, ['expectedVersion']);
      }
      await addVersion(tx, name, version, checked.source, actor.name);
      return tx.one<TemplateVersionRow>(`${CURRENT} where name = $1`, [name]);
    });
  }

  /** Saves an earlier version as the newest. */
  async restore(actor: Actor, name: string, version: number): Promise<TemplateVersionRow> {
    const earlier = await this.core.db.entities.findOne(TemplateVersionEntity, { name, version });
    if (!earlier) throw Refusal.because('NOT_FOUND', 'There is no such version of this template', ['version']);
    return this.save(actor, name, earlier);
  }
}

function inputProblem({ field, message }: DraftProblem): Problem {
  return { code: ProblemCode.INVALID, field: ['input', field], message };
}

export async function addVersion(
  tx: Transaction,
  name: string,
  version: number,
  source: TemplateSource,
  by: string,
): Promise<void> {
  await tx.run(
    `insert into docket.print_template_versions (name, version, content, header, separator, saved_by)
     values ($1, $2, $3, $4, $5, $6)`,
    [name, version, source.content, source.header, source.separator, by],
  );
  await announce(tx, TOPICS.templates, [name]);
}
