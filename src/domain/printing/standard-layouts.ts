import { readFile } from 'node:fs/promises';
import type { Database } from '../../db/database.js';
import { packagePath } from '../../support/package.js';
import { addVersion } from './templates.js';

/** The file name prefix of each action type, by template. */
const STANDARD_LAYOUTS = {
  initialPrint: { BSNOT: 'BSNOT', BSNL: 'BSNOT', BSREM: 'BSREM', BSRL: 'BSREM' },
  socialNotification: { SOCIALNOT: 'SOCIALNOT', SOCIALSNE: 'SOCIALSNE' },
  socialReminder: { SOCIALREM: 'SOCIALREM' },
  socialPreNotification: { SOCIALPRENOT: 'SOCIALPRENOT' },
};

/** Adds each standard layout and its mappings once, so that later edits and removals last. */
export async function installStandardLayouts(db: Database): Promise<void> {
  for (const [name, prefixes] of Object.entries(STANDARD_LAYOUTS)) {
    const content = (await readFile(packagePath(`templates/print/${name}.njk`), 'utf8')).trimEnd();
    await db.transaction(async (tx) => {
      if (!(await tx.run('insert into docket.print_templates values ($1, 1) on conflict do nothing', [name]))) return;
      await addVersion(tx, name, 1, { content, header: null, separator: ':' }, 'Docket');
      await tx.run(
        `insert into docket.print_mappings (action_type, template_name, file_name_prefix)
           select key, $1, value from json_each_text($2) on conflict do nothing`,
        [name, prefixes],
      );
    });
  }
}
